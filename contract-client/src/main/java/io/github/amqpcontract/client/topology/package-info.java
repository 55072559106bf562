/** Declaring and verifying a topology, and the steps that a client and a worker start with. */
@NullMarked
package io.github.amqpcontract.client.topology;

import org.jspecify.annotations.NullMarked;
