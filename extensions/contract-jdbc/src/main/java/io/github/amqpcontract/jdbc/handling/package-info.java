/** Runs a handler in a transaction that also records its message. */
@NullMarked
package io.github.amqpcontract.jdbc.handling;

import org.jspecify.annotations.NullMarked;
