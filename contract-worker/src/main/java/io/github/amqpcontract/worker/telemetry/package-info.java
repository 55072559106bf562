/** What contract-micrometer and contract-otel share, so that they agree on each outcome and make one span between them. */
@NullMarked
package io.github.amqpcontract.worker.telemetry;

import org.jspecify.annotations.NullMarked;
