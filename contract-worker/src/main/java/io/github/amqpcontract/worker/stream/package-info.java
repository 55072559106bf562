/** Offsets in a stream: where a reader is, and where the stream ends. */
@NullMarked
package io.github.amqpcontract.worker.stream;

import org.jspecify.annotations.NullMarked;
