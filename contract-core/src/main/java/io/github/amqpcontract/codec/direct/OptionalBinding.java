package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.databind.JsonMappingException;
import java.io.IOException;
import java.util.Optional;

/** An {@code Optional}. The record that holds it sees to one that is absent. */
record OptionalBinding(ValueBinding content) implements ValueBinding {
    @Override
    public int parse(JsonScanner json, ParsedBody body) throws IOException {
        return content.parse(json, body);
    }

    @Override
    public Object build(ParsedBody body, int parsed) throws JsonMappingException {
        return Optional.of(content.build(body, parsed));
    }

    @Override
    public void write(Object value, BodyWriter out) throws Throwable {
        out.element(content, ((Optional<?>) value).orElse(null));
    }
}
