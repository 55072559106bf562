/** Holds real messages against a contract. */
@NullMarked
package io.github.amqpcontract.cli.verify;

import org.jspecify.annotations.NullMarked;
