/** Publish and call against a contract with a {@link io.github.amqpcontract.client.Client}. */
@NullMarked
package io.github.amqpcontract.client;

import org.jspecify.annotations.NullMarked;
