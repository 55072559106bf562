/** A real RabbitMQ for tests: start with {@link io.github.amqpcontract.testkit.AmqpTest}. */
@NullMarked
package io.github.amqpcontract.testkit;

import org.jspecify.annotations.NullMarked;
