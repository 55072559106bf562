/**
 * Suspending handlers, middleware, publishes and calls, for Kotlin code: {@code suspendingHandler}, {@code
 * suspendingBatchHandler}, {@code suspendingRpcHandler}, {@code suspendingMiddleware} and {@code Client.suspending()}. They need
 * contract-worker and kotlinx-coroutines-core.
 */
package io.github.amqpcontract.kotlin;
