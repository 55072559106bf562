package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.json.FieldTable.Entry;
import io.github.amqpcontract.codec.json.FieldTable.WhenMissing;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the parser and Jackson for the length of one object. It gives each field its exact name, refuses an
 * object that lacks a required field before any constructor sees it, and adds the typed headers as fields.
 *
 * <p>Tokens pass straight through. Only a field in another spelling whose exact name may still come is held back; it is
 * handed over with the headers, just before the end of the object. For one thread.
 */
final class FieldFilter extends JsonParserDelegate {
    /** A field that is held back, and the entries that it may stand for. */
    private record Held(String name, List<Entry> candidates, TokenBuffer value) {}

    private static final byte EXACT = 1;
    private static final byte RESPELLED = 2;
    private static final byte NULL = 3;

    private final FieldTable table;
    private final DeserializationContext context;
    private final byte[] seen;

    /** The filter of the object around this one, which is bypassed so that a token passes one filter at any depth. */
    private final @Nullable FieldFilter outer;

    /** Gives the next token. The current one is read from the parser beneath it, which saves a call for each value. */
    private JsonParser source;

    private int watchedSeen;
    private int depth;
    private boolean ended;

    /** The entry whose value comes next. */
    private @Nullable Entry current;

    /** The exact name of the current field, if the parser has another. */
    private @Nullable String renamed;

    private @Nullable List<Held> held;

    private FieldFilter(
            JsonParser json, @Nullable FieldFilter outer, FieldTable table, DeserializationContext context) {
        super(json instanceof MessageParser message ? message.body() : json);
        this.source = json;
        this.outer = outer;
        this.table = table;
        this.context = context;
        this.seen = new byte[table.entries.size()];
    }

    /** Starts at an object's start or, after the field that named its case, at its next field or its end. */
    static FieldFilter over(JsonParser json, FieldTable table, DeserializationContext context) throws IOException {
        JsonToken token = json.currentToken();
        FieldFilter filter = json instanceof FieldFilter around && around.depth > 0 && token != JsonToken.END_OBJECT
                ? new FieldFilter(around.source, around, table, context)
                : new FieldFilter(json, null, table, context);
        if (token != JsonToken.START_OBJECT) {
            filter.betweenFields(token);
        }
        return filter;
    }

    /** Call it once the whole object has been read. */
    void finish() {
        if (outer != null) {
            outer.depth--;
        }
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        JsonToken token = source.nextToken();
        if (token == null) {
            return null;
        }
        if (depth == 0 && !ended) {
            if (token == JsonToken.FIELD_NAME || token == JsonToken.END_OBJECT) {
                return betweenFields(token);
            }
            if (token == JsonToken.VALUE_NULL && current != null && refusesNull(current)) {
                throw refusalAfterNull(current);
            }
        }
        if (token == JsonToken.START_OBJECT || token == JsonToken.START_ARRAY) {
            depth++;
        } else if (token == JsonToken.END_OBJECT || token == JsonToken.END_ARRAY) {
            depth--;
        }
        return token;
    }

    private JsonToken betweenFields(JsonToken first) throws IOException {
        for (JsonToken token = first; token == JsonToken.FIELD_NAME; token = source.nextToken()) {
            if (passes(delegate.currentName())) {
                return token;
            }
        }
        ended = true;
        renamed = null;
        return watchedSeen == table.watched && held == null ? JsonToken.END_OBJECT : complete();
    }

    /** Whether Jackson gets this field now. If not, its value has been taken from the parser. */
    private boolean passes(String name) throws IOException {
        Entry entry = table.exact(name, current == null ? 0 : current.index() + 1);
        if (entry != null && entry.whenMissing().isHeader()) {
            source.nextToken();
            source.skipChildren();
            return false;
        }
        if (entry != null) {
            take(entry, EXACT, entry.hasOtherNames() ? entry.name() : null);
            return true;
        }
        current = null;
        renamed = null;
        List<Entry> candidates = table.respelled(name);
        if (candidates.isEmpty() || candidates.stream().allMatch(candidate -> seen[candidate.index()] == EXACT)) {
            return true;
        }
        entry = candidates.get(0);
        IncomingMessage message = MessageParser.messageOf(context);
        if (candidates.size() == 1
                && message != null
                && entry.exactNames().stream().noneMatch(message::mayHaveField)) {
            takeRespelled(entry, name);
            return true;
        }
        source.nextToken();
        if (held == null) {
            held = new ArrayList<>();
        }
        held.add(new Held(name, candidates, context.bufferAsCopyOfValue(source)));
        return false;
    }

    private void take(Entry entry, byte how, @Nullable String as) {
        if (seen[entry.index()] == 0 && entry.whenMissing().isWatched()) {
            watchedSeen++;
        }
        seen[entry.index()] = how;
        current = entry;
        renamed = as;
    }

    private void takeRespelled(Entry entry, String name) throws InvalidPayloadException {
        if (seen[entry.index()] != 0) {
            throw new InvalidPayloadException(
                    entry.path(), "is given twice in other spellings, once as " + IssueText.quote(name) + ". Send one");
        }
        take(entry, RESPELLED, entry.name());
    }

    /** Null is a value only if the field's reader makes something of it. */
    private boolean refusesNull(Entry entry) {
        SettableBeanProperty property = entry.property();
        try {
            return entry.refusesNull()
                    && property != null
                    && property.getNullValueProvider().getNullValue(context) == null;
        } catch (JsonMappingException refused) {
            return true;
        }
    }

    /** Reads the rest of the object first, so as to name all that it lacks. */
    private InvalidPayloadException refusalAfterNull(Entry entry) throws IOException {
        seen[entry.index()] = NULL;
        while (source.nextToken() == JsonToken.FIELD_NAME) {
            Entry exact = table.exact(delegate.currentName());
            List<Entry> meant = exact == null ? table.respelled(delegate.currentName()) : List.of(exact);
            boolean isNull = source.nextToken() == JsonToken.VALUE_NULL;
            source.skipChildren();
            meant.stream()
                    .filter(other -> seen[other.index()] == 0)
                    .forEach(other -> seen[other.index()] = isNull && refusesNull(other) ? NULL : EXACT);
        }
        if (held != null) {
            held.forEach(field -> field.candidates().stream()
                    .filter(other -> seen[other.index()] == 0)
                    .forEach(other -> seen[other.index()] = RESPELLED));
        }
        return new InvalidPayloadException(missing());
    }

    /** Switches to a buffer of the fields that are still to be handed over, and gives its first token. */
    private JsonToken complete() throws IOException {
        TokenBuffer rest = context.bufferForInputBuffering(delegate);
        rest.writeStartObject();
        for (Held field : held == null ? List.<Held>of() : held) {
            handOver(field, rest);
        }
        List<Issue> issues = new ArrayList<>(0);
        boolean refused = false;
        for (Entry entry : table.entries) {
            byte state = seen[entry.index()];
            refused |= state == NULL || (state == 0 && entry.whenMissing() == WhenMissing.REFUSE);
            if (state == 0 && entry.whenMissing() == WhenMissing.READ_NULL) {
                rest.writeNullField(entry.name());
            } else if (state == 0 && entry.statedDefault() != null) {
                rest.writeFieldName(entry.name());
                rest.copyCurrentStructure(NumberReader.on(entry.statedDefault()));
            } else if (entry.whenMissing().isHeader()) {
                addHeader(entry, rest, issues);
            }
        }
        if (refused || !issues.isEmpty()) {
            issues.addAll(missing());
            throw new InvalidPayloadException(issues);
        }
        rest.writeEndObject();
        delegate = rest.asParser(delegate);
        source = delegate;
        source.nextToken();
        return source.nextToken();
    }

    private void handOver(Held field, TokenBuffer rest) throws IOException {
        List<Entry> open = field.candidates().stream()
                .filter(entry -> seen[entry.index()] != EXACT)
                .toList();
        JsonParser value = field.value().asParserOnFirstToken();
        if (!open.isEmpty() && field.candidates().size() > 1) {
            throw new InvalidPayloadException(
                    IssueText.shorten(field.name(), 60),
                    "could be " + field.candidates().stream().map(Entry::path).collect(Collectors.joining(" or "))
                            + ". Send the exact name");
        }
        if (open.isEmpty()) {
            rest.writeFieldName(field.name());
        } else {
            Entry entry = open.get(0);
            takeRespelled(entry, field.name());
            renamed = null;
            if (value.hasToken(JsonToken.VALUE_NULL) && refusesNull(entry)) {
                seen[entry.index()] = NULL;
            }
            rest.writeFieldName(entry.name());
        }
        rest.copyCurrentStructure(value);
    }

    private void addHeader(Entry entry, TokenBuffer rest, List<Issue> issues) throws IOException {
        JavaProperty declared = entry.declared();
        IncomingMessage message = MessageParser.messageOf(context);
        if (declared != null && message != null) {
            Object value = message.header(table.owner, declared, issues);
            if (value != null || declared.mayBeAbsent()) {
                rest.writeFieldName(entry.name());
                rest.writeEmbeddedObject(value);
            }
        }
    }

    /** An issue for each field that should have had a value by now. */
    List<Issue> missing() {
        return table.entries.stream()
                .filter(entry -> seen[entry.index()] == NULL
                        || (seen[entry.index()] == 0
                                && (entry.whenMissing() == WhenMissing.REFUSE
                                        || entry.whenMissing() == WhenMissing.LEAVE_TO_CLASS)))
                .map(entry -> Issue.of(entry.path(), IssueText.REQUIRED))
                .toList();
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public String currentName() throws IOException {
        return renamed != null && depth == 0 ? renamed : delegate.currentName();
    }

    @Override
    @Deprecated
    @SuppressWarnings("InlineMeSuggester") // Jackson's older deserializers still call it
    public String getCurrentName() throws IOException {
        return currentName();
    }

    @Override
    public String getText() throws IOException {
        return renamed != null && hasToken(JsonToken.FIELD_NAME) ? currentName() : delegate.getText();
    }

    @Override
    public @Nullable JsonToken nextValue() throws IOException {
        JsonToken token = nextToken();
        return token == JsonToken.FIELD_NAME ? nextToken() : token;
    }

    @Override
    public JsonParser skipChildren() throws IOException {
        if (depth > 0 && currentToken().isStructStart()) {
            source.skipChildren();
            depth--;
        }
        return this;
    }
}
