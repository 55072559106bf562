/** Runs private RabbitMQ nodes as child processes. Not public API. */
@NullMarked
package io.github.amqpcontract.testkit.node;

import org.jspecify.annotations.NullMarked;
