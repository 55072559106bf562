/** Reads a virtual host through RabbitMQ's management API. */
@NullMarked
package io.github.amqpcontract.tools.management;

import org.jspecify.annotations.NullMarked;
