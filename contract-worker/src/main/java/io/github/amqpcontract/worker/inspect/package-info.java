/** Explains a snapshot of a queue's engine, for health and for tests. Nothing here can change the engine. */
@NullMarked
package io.github.amqpcontract.worker.inspect;

import org.jspecify.annotations.NullMarked;
