package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.databind.JavaType;
import org.jspecify.annotations.Nullable;

/**
 * One use of a type: as a message, a property, or an element of one.
 *
 * @param form how it is written, if that is as one value rather than as its shape suggests
 */
public record TypeUse(
        JavaType type,
        ValueShape shape,
        boolean nullable,
        @Nullable WireForm form) {
    public boolean mayBeAbsent() {
        return nullable || shape instanceof ValueShape.Maybe;
    }
}
