/** Protocol Buffers messages as payloads. Start at {@link io.github.amqpcontract.protobuf.Protobuf}. */
@NullMarked
package io.github.amqpcontract.protobuf;

import org.jspecify.annotations.NullMarked;
