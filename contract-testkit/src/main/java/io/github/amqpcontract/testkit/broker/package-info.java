/** The broker that a JVM's tests share: local, in Docker or already running. Not public API. */
@NullMarked
package io.github.amqpcontract.testkit.broker;

import org.jspecify.annotations.NullMarked;
