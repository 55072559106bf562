/** Decides what becomes of a delivery after an attempt, and gathers its acks. Pure: no thread, lock, clock or I/O. */
@NullMarked
package io.github.amqpcontract.worker.settle;

import org.jspecify.annotations.NullMarked;
