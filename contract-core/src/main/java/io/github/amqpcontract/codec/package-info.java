/**
 * Payloads to and from messages. {@code JsonCodec} has a type examined once into a {@code TypeModel}. Jackson then reads
 * and writes the body, and {@code PayloadValidator} finds what is missing or breaks a constraint. {@code FormatCodec}
 * serves every other format. For plain records, a {@code DirectCodec} stands in for Jackson's data binding.
 */
@NullMarked
package io.github.amqpcontract.codec;

import org.jspecify.annotations.NullMarked;
