/** A service that adds up payments and answers questions about them, in Protocol Buffers. */
@NullMarked
package io.github.amqpcontract.examples.protobuf;

import org.jspecify.annotations.NullMarked;
