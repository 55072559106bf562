/** Runs coroutines for the worker. Not public API. */
package io.github.amqpcontract.kotlin.coroutines;
