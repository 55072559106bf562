/** Connections that reopen by themselves. Not public API. */
@NullMarked
package io.github.amqpcontract.client.connection;

import org.jspecify.annotations.NullMarked;
