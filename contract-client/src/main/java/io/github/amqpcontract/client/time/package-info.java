/** Deadlines, backoff and background threads. Not public API. */
@NullMarked
package io.github.amqpcontract.client.time;

import org.jspecify.annotations.NullMarked;
