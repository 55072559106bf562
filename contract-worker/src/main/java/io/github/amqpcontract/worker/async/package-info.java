/**
 * Handlers and middleware that end later than their call, as Kotlin's coroutines do. Each also has the blocking form, which the
 * worker uses where any part of a chain has no other.
 */
@NullMarked
package io.github.amqpcontract.worker.async;

import org.jspecify.annotations.NullMarked;
