/** Starts and stops observations, and carries trace context in headers. Not public API. */
@NullMarked
package io.github.amqpcontract.micrometer.observations;

import org.jspecify.annotations.NullMarked;
