/** Connections that reopen by themselves. Not public API. */
@NullMarked
package io.github.amqpcontract.client.link;

import org.jspecify.annotations.NullMarked;
