/**
 * Payloads to and from messages. {@code JsonCodec} has a type examined once into a {@code TypeModel}. Bindings in
 * {@code json} then read and write the body, in one pass over Jackson's streaming API, and {@code PayloadValidator} finds
 * what is missing or breaks a constraint. {@code FormatCodec} serves every other format.
 */
@NullMarked
package io.github.amqpcontract.codec;

import org.jspecify.annotations.NullMarked;
