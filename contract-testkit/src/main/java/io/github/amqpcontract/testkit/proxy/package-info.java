/** A TCP proxy that understands AMQP frames and misbehaves on request. Not public API. */
@NullMarked
package io.github.amqpcontract.testkit.proxy;

import org.jspecify.annotations.NullMarked;
