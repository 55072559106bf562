/**
 * The worker's engine: for each queue, a state machine that takes events and gives effects. It has no thread, lock,
 * clock, channel or log, so that it can be simulated. Times are nanoseconds since some moment before its first event.
 */
@NullMarked
package io.github.amqpcontract.worker.dispatch;

import org.jspecify.annotations.NullMarked;
