/** Looks at, replays and purges dead letters. Start at {@link io.github.amqpcontract.dlq.DeadLetterQueue}. */
@NullMarked
package io.github.amqpcontract.dlq;

import org.jspecify.annotations.NullMarked;
