/** A web console for a contract: its queues, its messages and its dead letters. */
@NullMarked
package io.github.amqpcontract.console;

import org.jspecify.annotations.NullMarked;
