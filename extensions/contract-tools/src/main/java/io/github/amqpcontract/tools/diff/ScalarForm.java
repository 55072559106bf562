package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import java.util.List;

/**
 * What a schema's value is, apart from whether it travels as text.
 *
 * @param type its JSON type, or that of the number or boolean which its text spells; empty for any value
 */
record ScalarForm(String type, String format, boolean asText) {
    /** Each holds all the values of those before it. */
    private static final List<String> INTEGERS = List.of("int8", "int16", "int32", "int64", "");

    /** @param whole whether to go by what the reader asks beyond the type, which not every document says */
    static ScalarForm of(ResolvedSchema schema, boolean whole) {
        String type = schema.json("type").isTextual() ? schema.text("type") : String.join(" or ", schema.types());
        String format = schema.text("format");
        if (!type.equals("string")) {
            return new ScalarForm(type, format, false);
        }
        String content = format.isEmpty() && whole ? schema.text(JsonSchemas.READ_AS) : format;
        return switch (content) {
            case "int8", "int16", "int32", "int64" -> new ScalarForm("integer", content, true);
            case "float", "double" -> new ScalarForm("number", content, true);
            case "integer", "boolean" -> new ScalarForm(content, "", true);
            case "decimal" -> new ScalarForm("number", "", true);
            default -> new ScalarForm(type, format, false);
        };
    }

    /** A header carries a boolean, or a number of a fixed width, as AMQP's own type whatever its annotations say. */
    ScalarForm inHeader() {
        return new ScalarForm(type, format, asText && format.isEmpty() && !type.equals("boolean"));
    }

    boolean isAnything() {
        return type.isEmpty() && format.isEmpty();
    }

    /** Whether a reader of this form takes every value of the other. */
    boolean holds(ScalarForm written, boolean lenient) {
        if (equals(written) || isAnything()) {
            return true;
        }
        if (type.equals("string")) {
            return format.isEmpty() && (written.asText || written.type.equals("string"));
        }
        if (written.asText && !asText && !lenient) {
            return false;
        }
        return switch (type) {
            case "number" -> written.type.equals("number") || written.type.equals("integer");
            case "integer" ->
                written.type.equals("integer") && INTEGERS.indexOf(format) >= INTEGERS.indexOf(written.format);
            case "boolean" -> written.type.equals("boolean");
            default -> false;
        };
    }

    @Override
    public String toString() {
        return (type.isEmpty() ? "any value" : type)
                + (format.isEmpty() ? "" : " (" + format + ")")
                + (asText ? " as text" : "");
    }
}
