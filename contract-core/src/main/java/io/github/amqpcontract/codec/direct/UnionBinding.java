package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonMappingException;
import io.github.amqpcontract.codec.model.FieldSpellings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A sealed type of records, whose first field names the case. Its two slots hold the case's number and its record. */
final class UnionBinding implements ValueBinding {
    private final byte[] tagField;
    private final String foldedTagField;
    private final Map<String, Integer> byTag = new HashMap<>();
    private final Map<Class<?>, Integer> byClass = new HashMap<>();
    private final List<RecordBinding> cases = new ArrayList<>();

    /** For each case, its JSON up to the end of the tag. */
    private final List<SerializedString> openings = new ArrayList<>();

    UnionBinding(String tagField, Map<String, RecordBinding> casesByTag) {
        this.tagField = BodyWriter.quoted(tagField).getBytes(StandardCharsets.UTF_8);
        this.foldedTagField = FieldSpellings.fold(tagField);
        casesByTag.forEach((tag, member) -> {
            byTag.put(tag, cases.size());
            byClass.put(member.rawClass(), cases.size());
            cases.add(member);
            openings.add(new SerializedString("{" + BodyWriter.quoted(tagField) + ":" + BodyWriter.quoted(tag)));
        });
    }

    @Override
    public int parse(JsonScanner json, ParsedBody body) throws IOException {
        json.open('{');
        UnusualValueException.unless(json.take(tagField));
        json.expect(':');
        int number = byTag.getOrDefault(json.text(), -1);
        UnusualValueException.unless(number >= 0);
        int head = body.reserve(2);
        body.set(head, number);
        body.set(head + 1, cases.get(number).parseFields(json, body, foldedTagField));
        return head;
    }

    @Override
    public Object build(ParsedBody body, int head) throws JsonMappingException {
        return cases.get(body.get(head)).build(body, body.get(head + 1));
    }

    @Override
    public void write(Object value, BodyWriter out) throws Throwable {
        int number = byClass.getOrDefault(value.getClass(), -1);
        UnusualValueException.unless(number >= 0);
        out.json.writeRaw(openings.get(number));
        cases.get(number).writeFields(value, out, false);
    }
}
