/** OpenTelemetry for clients and workers. Start at {@link io.github.amqpcontract.otel.Telemetry}. */
@NullMarked
package io.github.amqpcontract.otel;

import org.jspecify.annotations.NullMarked;
