/** The command, and its list of sections. */
@NullMarked
package io.github.amqpcontract.bench;

import org.jspecify.annotations.NullMarked;
