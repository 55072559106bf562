/** Handles a contract's messages. Start at {@link io.github.amqpcontract.worker.Worker}. */
@NullMarked
package io.github.amqpcontract.worker;

import org.jspecify.annotations.NullMarked;
