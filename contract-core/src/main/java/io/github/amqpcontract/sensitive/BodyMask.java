package io.github.amqpcontract.sensitive;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Copies a JSON body with its sensitive values masked, and collects those. Other numbers stay as they were written. */
final class BodyMask {
    /** A body as it may be shown, and what was taken out of it. */
    record Masked(String json, List<String> values) {}

    private static final JsonFactory JSON = new JsonFactory();

    private final JsonParser in;
    private final JsonGenerator out;
    private final List<String> values = new ArrayList<>();

    private BodyMask(JsonParser in, JsonGenerator out) {
        this.in = in;
        this.out = out;
    }

    /** @throws IOException if the text is not one JSON value */
    static Masked apply(String body, List<String> paths) throws IOException {
        StringWriter masked = new StringWriter();
        try (JsonParser in = JSON.createParser(body);
                JsonGenerator out = JSON.createGenerator(masked)) {
            BodyMask mask = new BodyMask(in, out);
            if (in.nextToken() == null) {
                throw new IOException("the body is blank");
            }
            mask.copy(PathStep.root(paths));
            if (in.nextToken() != null) {
                throw new IOException("the body goes on after its JSON");
            }
            out.flush();
            return new Masked(masked.toString(), mask.values);
        }
    }

    private void copy(Set<PathStep> at) throws IOException {
        JsonToken token = in.currentToken();
        if (token != JsonToken.VALUE_NULL && at.stream().anyMatch(step -> step.hides(token.isScalarValue()))) {
            collect(at.stream().anyMatch(PathStep::hidesKeys));
            out.writeString(SensitiveValues.MASK);
        } else if (token.isNumeric()) {
            out.writeNumber(in.getText());
        } else {
            out.copyCurrentEvent(in);
            if (token.isStructStart()) {
                copyMembers(at);
            }
        }
    }

    private void copyMembers(Set<PathStep> at) throws IOException {
        while (!in.nextToken().isStructEnd()) {
            if (in.currentToken() == JsonToken.FIELD_NAME) {
                Set<PathStep> field = PathStep.field(at, in.currentName());
                out.copyCurrentEvent(in);
                in.nextToken();
                copy(field);
            } else {
                copy(at);
            }
        }
        out.copyCurrentEvent(in);
    }

    private void collect(boolean withKeys) throws IOException {
        int depth = 0;
        do {
            JsonToken token = in.currentToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (token == JsonToken.FIELD_NAME ? withKeys : token.isScalarValue() && token != JsonToken.VALUE_NULL) {
                values.add(in.getText());
            }
            if (token == JsonToken.VALUE_NUMBER_FLOAT) {
                // A handler prints 1234.50 as 1234.5.
                values.add(Double.toString(in.getDoubleValue()));
            }
        } while (depth > 0 && in.nextToken() != null);
    }
}
