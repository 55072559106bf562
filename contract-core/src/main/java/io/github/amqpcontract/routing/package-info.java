/** RabbitMQ's topic matching, and reasoning about sets of keys. */
@NullMarked
package io.github.amqpcontract.routing;

import org.jspecify.annotations.NullMarked;
