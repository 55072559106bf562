package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.databind.JsonMappingException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;

/** A list or a set. Its slot holds its size, and leads to the chain of its elements. */
record CollectionBinding(ValueBinding element, boolean isSet) implements ValueBinding {
    @Override
    public int parse(JsonScanner json, ParsedBody body) throws IOException {
        json.open('[');
        int head = body.reserve(1);
        int size = 0;
        int first = ParsedBody.END;
        int last = head;
        while (json.hasMore(']', size == 0)) {
            int slot = body.reserve(1);
            body.set(slot, element.parse(json, body));
            if (size++ == 0) {
                first = slot;
            } else {
                body.link(last, slot);
            }
            last = slot;
        }
        body.set(head, size);
        body.link(head, first);
        return head;
    }

    @Override
    public Object build(ParsedBody body, int head) throws JsonMappingException {
        Collection<Object> items = isSet ? new LinkedHashSet<>() : new ArrayList<>(body.get(head));
        try {
            for (int slot = body.next(head); slot != ParsedBody.END; slot = body.next(slot)) {
                items.add(element.build(body, body.get(slot)));
            }
        } catch (JsonMappingException refusal) {
            throw JsonMappingException.wrapWithPath(refusal, items, items.size());
        }
        return items;
    }

    @Override
    public void write(Object value, BodyWriter out) throws Throwable {
        BodyWriter.requireJdk(value);
        out.json.writeRaw('[');
        boolean first = true;
        for (Object item : (Collection<?>) value) {
            if (!first) {
                out.json.writeRaw(',');
            }
            first = false;
            out.element(element, item);
        }
        out.json.writeRaw(']');
    }
}
