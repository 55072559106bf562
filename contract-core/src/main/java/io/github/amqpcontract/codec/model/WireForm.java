package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a value with no parts is written. These words are stored in exported documents, so none may change.
 *
 * @param type its type in JSON Schema; empty if it could be anything
 * @param format its format in JSON Schema; empty if it has none
 * @param unit the unit of a time that is written as numbers; empty for anything else
 * @param constants the values that an enum is written as
 * @param defaultConstant the one of those that an unknown value is read as
 */
public record WireForm(
        String type,
        String format,
        String unit,
        List<JsonNode> constants,
        @Nullable JsonNode defaultConstant) {
    static final WireForm ANYTHING = new WireForm("", "", "");

    WireForm(String type, String format, String unit) {
        this(type, format, unit, List.of(), null);
    }
}
