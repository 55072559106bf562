/** Declare exchanges, queues and message types once, in a {@link io.github.amqpcontract.Contract}. */
@NullMarked
package io.github.amqpcontract;

import org.jspecify.annotations.NullMarked;
