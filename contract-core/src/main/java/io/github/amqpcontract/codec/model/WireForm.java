package io.github.amqpcontract.codec.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * How a value with no parts is written. These words are stored in exported documents, so none may change.
 *
 * @param type its type in JSON Schema; empty if it could be anything
 * @param format its format in JSON Schema; empty if it has none
 * @param unit the unit of a time that is written as numbers; empty for anything else
 * @param constants the values that an enum is written as
 */
public record WireForm(String type, String format, String unit, List<JsonNode> constants) {
    static final WireForm ANYTHING = new WireForm("", "", "", List.of());
}
