/** Records spans and metrics, and carries trace context. Not public API. */
@NullMarked
package io.github.amqpcontract.otel.instrument;

import org.jspecify.annotations.NullMarked;
