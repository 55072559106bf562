/** Runs a handler in a transaction that also records its message. */
@NullMarked
package io.github.amqpcontract.jdbc.once;

import org.jspecify.annotations.NullMarked;
