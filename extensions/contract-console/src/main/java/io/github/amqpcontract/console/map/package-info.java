/** The contract as a graph, and the state of its queues. */
@NullMarked
package io.github.amqpcontract.console.map;

import org.jspecify.annotations.NullMarked;
