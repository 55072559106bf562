package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a value of some type must be like. Shapes form a graph that mirrors the types, cycles included. */
public sealed interface ValueShape
        permits ObjectShape,
                ValueShape.Leaf,
                ValueShape.FreeForm,
                ValueShape.Maybe,
                ValueShape.Many,
                ValueShape.Table,
                ValueShape.Union {

    /**
     * A scalar, or a type whose inside is its own serializer's business.
     *
     * @param unitByMagnitude whether it is a time that is written in milliseconds, but refused if the number could be seconds
     */
    record Leaf(Class<?> type, boolean unitByMagnitude) implements ValueShape {}

    /** Any JSON, in an {@code Object} or a {@code JsonNode}. */
    record FreeForm(Class<?> type) implements ValueShape {}

    /** An {@code Optional}, or one of its primitive kin. */
    record Maybe(TypeUse content) implements ValueShape {}

    /** A collection or an array. */
    record Many(Class<?> type, TypeUse element) implements ValueShape {}

    /** A map. */
    record Table(TypeUse key, TypeUse content) implements ValueShape {}

    /**
     * A sealed type, or one whose annotations name its class in the JSON.
     *
     * @param open whether a class that is not listed passes unchecked
     * @param inclusion where the name of the case stands; null if a deserializer of the user's tells the cases apart
     * @param tagField the field that holds that name, if it is a field
     */
    record Union(
            Class<?> type,
            Map<Class<?>, Case> cases,
            boolean open,
            JsonTypeInfo.@Nullable As inclusion,
            @Nullable String tagField)
            implements ValueShape {}

    /** One case of a union. Without a tag, it is told apart by its fields. */
    record Case(TypeUse content, @Nullable String tag) {}
}
