/** RPC replies on the wire, and the calls that await them. Not public API. */
@NullMarked
package io.github.amqpcontract.client.rpc;

import org.jspecify.annotations.NullMarked;
