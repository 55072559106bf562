/**
 * The one model of a message type, which decoding, encoding, validation, {@code check()} and AsyncAPI read. Only
 * {@code JacksonMappings} uses Jackson's internals.
 */
@NullMarked
package io.github.amqpcontract.codec.model;

import org.jspecify.annotations.NullMarked;
