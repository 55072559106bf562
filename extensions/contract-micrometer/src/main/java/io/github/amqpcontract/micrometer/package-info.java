/** Metrics and traces with Micrometer. Start at {@link io.github.amqpcontract.micrometer.ContractMetrics}. */
@NullMarked
package io.github.amqpcontract.micrometer;

import org.jspecify.annotations.NullMarked;
