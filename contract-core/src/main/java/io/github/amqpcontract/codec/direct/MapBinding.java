package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.databind.JsonMappingException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** A map whose keys are text. Its slot holds the map with its keys alone, and leads to the chain of its values. */
record MapBinding(ValueBinding content) implements ValueBinding {
    @Override
    public int parse(JsonScanner json, ParsedBody body) throws IOException {
        json.open('{');
        Map<String, Object> map = new LinkedHashMap<>();
        int head = body.reserve(1);
        body.set(head, body.add(map));
        int last = head;
        while (json.hasMore('}', map.isEmpty())) {
            String key = json.name();
            UnusualValueException.unless(map.put(key, key) == null);
            int slot = body.reserve(1);
            body.set(slot, content.parse(json, body));
            body.link(last, slot);
            last = slot;
        }
        return head;
    }

    @Override
    @SuppressWarnings("unchecked") // parse put it there
    public Object build(ParsedBody body, int head) throws JsonMappingException {
        Map<String, Object> map = (Map<String, Object>) Objects.requireNonNull(body.value(body.get(head)));
        int slot = head;
        for (Map.Entry<String, Object> entry : map.entrySet()) {
            slot = body.next(slot);
            try {
                entry.setValue(content.build(body, body.get(slot)));
            } catch (JsonMappingException refusal) {
                throw JsonMappingException.wrapWithPath(refusal, map, entry.getKey());
            }
        }
        return map;
    }

    @Override
    public void write(Object value, BodyWriter out) throws Throwable {
        BodyWriter.requireJdk(value);
        out.json.writeRaw('{');
        boolean first = true;
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            if (!first) {
                out.json.writeRaw(',');
            }
            first = false;
            out.json.writeString((String) entry.getKey());
            out.json.writeRaw(':');
            out.element(content, entry.getValue());
        }
        out.json.writeRaw('}');
    }
}
