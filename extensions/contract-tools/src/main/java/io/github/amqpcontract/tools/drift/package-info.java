/** Compares a virtual host with a contract. */
@NullMarked
package io.github.amqpcontract.tools.drift;

import org.jspecify.annotations.NullMarked;
