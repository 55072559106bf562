package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonMappingException;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of one kind of object, in one pass, whatever makes an instance of them. It takes each field in any
 * spelling, refuses an object that lacks a required one before its constructor sees it, and adds the defaults and the
 * typed headers. Thread-safe.
 */
final class FieldReader {
    /** Stands for a null that its field refuses. */
    static final Object REFUSED_NULL = new Object();

    /** Compiling takes milliseconds, which a program that is starting, or only checks its contract, should not spend. */
    static final int USES_BEFORE_COMPILING = 100;

    /** How an object has given a field so far. */
    private static final byte UNSEEN = 0;

    private static final byte EXACT = 1;
    private static final byte RESPELLED = 2;
    private static final byte NULL = 3;

    /**
     * A field in another spelling, which counts only if its exact name does not come as well. It is read at once if that
     * is possible, so that a large body is not kept twice, and is otherwise held as its tokens.
     */
    private record Respelled(
            String name,
            List<Entry> candidates,
            @Nullable TokenBuffer tokens,
            @Nullable Object value,
            @Nullable JsonMappingException refusal) {}

    private final FieldTable table;
    private final ObjectAssembly assembly;

    /** Both are set without a lock. A race at worst compiles later, or twice, and the result's fields are final. */
    private int reads;

    private @Nullable CompiledReader compiled;

    FieldReader(FieldTable table, ObjectAssembly assembly) {
        this.table = table;
        this.assembly = assembly;
    }

    /** Starts at an object's start, at the tag that names its case, at a later field or at its end. */
    @Nullable
    Object read(JsonParser json, DeserializationContext context) throws IOException {
        CompiledReader quick = compiled;
        if (quick != null && json instanceof MessageParser message && message.startClaims(table, context)) {
            return quick.read(message);
        }
        if (reads < USES_BEFORE_COMPILING && ++reads == USES_BEFORE_COMPILING) {
            compile();
        }
        Object parts = assembly.start(json, context);
        if (!json.hasToken(JsonToken.FIELD_NAME) && !json.hasToken(JsonToken.END_OBJECT)) {
            json.nextToken();
        }
        return readRest(parts, new byte[table.entries.length], false, json, context);
    }

    private void compile() {
        try {
            boolean fits = assembly.takesValuesLater() && table.written.size() <= CompiledReader.MAX_FIELDS;
            compiled = fits ? new CompiledReader(table, assembly, this) : null;
        } catch (ReflectiveOperationException | IllegalArgumentException outOfReach) {
            // The general way reads the same.
        }
    }

    /** Goes on where the {@link CompiledReader} has stopped, with its values for the written fields. */
    @Nullable
    Object resume(MessageParser json, @Nullable Object[] values) throws IOException {
        json.endClaims(() -> IntStream.range(0, values.length)
                .filter(i -> values[i] != ObjectAssembly.MISSING)
                .mapToObj(i -> table.written.get(i).path())
                .toList());
        Object parts = assembly.start(json, json.context());
        byte[] seen = new byte[table.entries.length];
        boolean refused = false;
        for (int i = 0; i < values.length; i++) {
            Entry entry = table.written.get(i);
            if (values[i] == REFUSED_NULL) {
                seen[entry.index()] = NULL;
                refused = true;
            } else if (values[i] != ObjectAssembly.MISSING) {
                seen[entry.index()] = EXACT;
                parts = put(parts, entry, values[i]);
            }
        }
        return readRest(parts, seen, refused, json, json.context());
    }

    private @Nullable Object readRest(
            Object read, byte[] seen, boolean refusedBefore, JsonParser json, DeserializationContext context)
            throws IOException {
        Object parts = read;
        boolean refused = refusedBefore;
        List<Respelled> respelled = List.of();
        for (; json.hasToken(JsonToken.FIELD_NAME); json.nextToken()) {
            Entry entry = table.exact(json.currentName());
            if (entry == null) {
                respelled = readInexact(parts, seen, respelled, json, context);
                continue;
            }
            JsonToken token = json.nextToken();
            if (entry.whenMissing() == WhenMissing.READ_HEADER) {
                json.skipChildren();
            } else if (token == JsonToken.VALUE_NULL && entry.refusesNull(context)) {
                seen[entry.index()] = NULL;
                refused = true;
            } else if (refused) {
                // The rest is only looked through, so as to name all that the object lacks.
                seen[entry.index()] = seen[entry.index()] == NULL ? NULL : EXACT;
                json.skipChildren();
            } else {
                seen[entry.index()] = EXACT;
                parts = take(parts, entry, json, context);
            }
        }
        parts = refused || respelled.isEmpty() ? parts : takeRespelled(parts, seen, respelled, context);
        try {
            return assembly.finish(fillIn(parts, seen, json, context), json, context);
        } catch (JsonMappingException e) {
            // Lombok's @NonNull, and checks like it, throw without saying that the field was missing.
            List<Issue> missing = e.getCause() instanceof NullPointerException ? missing(seen) : List.of();
            throw missing.isEmpty() ? e : new InvalidPayloadException(missing);
        }
    }

    private Object take(Object parts, Entry entry, JsonParser json, DeserializationContext context) throws IOException {
        try {
            return assembly.take(parts, entry, json, context);
        } catch (IOException | RuntimeException e) {
            throw table.at(entry, e);
        }
    }

    private List<Respelled> readInexact(
            Object parts, byte[] seen, List<Respelled> before, JsonParser json, DeserializationContext context)
            throws IOException {
        String name = json.currentName();
        JsonStreamContext object = json.getParsingContext();
        List<Entry> candidates = table.respelled(name);
        JsonToken token = json.nextToken();
        if (areAllExact(candidates, seen)) {
            assembly.takeOther(parts, name, json, context);
            return before;
        }
        Entry entry = candidates.get(0);
        List<Respelled> all = before.isEmpty() ? new ArrayList<>() : before;
        if (assembly.needsTokens()
                || candidates.size() > 1
                || seen[entry.index()] != UNSEEN
                || token == JsonToken.VALUE_NULL) {
            all.add(new Respelled(name, candidates, context.bufferAsCopyOfValue(json), null, null));
        } else {
            try {
                all.add(new Respelled(name, candidates, null, entry.read(json, context), null));
            } catch (IOException | RuntimeException e) {
                JsonMappingException refusal = table.at(entry, e);
                skipRestOfValue(json, object, refusal);
                all.add(new Respelled(name, candidates, null, null, refusal));
            }
        }
        for (Entry candidate : candidates) {
            seen[candidate.index()] = seen[candidate.index()] == UNSEEN ? RESPELLED : seen[candidate.index()];
        }
        return all;
    }

    private static boolean areAllExact(List<Entry> entries, byte[] seen) {
        for (Entry entry : entries) {
            if (seen[entry.index()] != EXACT) {
                return false;
            }
        }
        return true;
    }

    /** Goes on after a value that was refused halfway, unless the fault is in the JSON itself. */
    @SuppressWarnings("ReferenceEquality") // a parser has one context for each open object
    private static void skipRestOfValue(JsonParser json, JsonStreamContext object, JsonMappingException fault)
            throws IOException {
        IssueText.rethrowOutOfMemory(fault);
        for (Throwable cause : IssueText.causes(fault)) {
            if (cause instanceof JsonParseException
                    || cause instanceof StreamConstraintsException
                    || (cause instanceof InvalidPayloadException invalid && invalid.wholeBody)) {
                throw fault;
            }
        }
        boolean more = true;
        while (more && json.getParsingContext() != object) {
            more = json.nextToken() != null;
        }
    }

    private Object takeRespelled(Object read, byte[] seen, List<Respelled> respelled, DeserializationContext context)
            throws IOException {
        Object parts = read;
        boolean[] taken = new boolean[seen.length];
        for (Respelled field : respelled) {
            JsonParser tokens = field.tokens() == null ? null : field.tokens().asParserOnFirstToken();
            Entry entry = field.candidates().get(0);
            if (areAllExact(field.candidates(), seen)) {
                if (tokens != null) {
                    assembly.takeOther(parts, field.name(), tokens, context);
                }
                continue;
            }
            if (field.candidates().size() > 1) {
                String meant = field.candidates().stream().map(Entry::path).collect(Collectors.joining(" or "));
                throw new InvalidPayloadException(
                        IssueText.shorten(field.name(), 60), "could be " + meant + ". Send the exact name");
            }
            if (taken[entry.index()]) {
                throw givenTwice(entry.path(), field.name());
            }
            taken[entry.index()] = true;
            if (field.refusal() != null) {
                throw field.refusal();
            } else if (tokens == null) {
                parts = put(parts, entry, field.value());
            } else if (tokens.hasToken(JsonToken.VALUE_NULL) && entry.refusesNull(context)) {
                seen[entry.index()] = NULL;
            } else {
                parts = take(parts, entry, tokens, context);
            }
        }
        return parts;
    }

    static InvalidPayloadException givenTwice(String path, String spelling) {
        return new InvalidPayloadException(
                path, "is given twice in other spellings, once as " + IssueText.quote(spelling) + ". Send one");
    }

    private Object put(Object parts, Entry entry, @Nullable Object value) throws IOException {
        try {
            return assembly.put(parts, entry, value);
        } catch (IOException | RuntimeException e) {
            throw table.at(entry, e);
        }
    }

    /** Adds the headers and what stands for each missing field, or refuses the object. */
    private Object fillIn(Object read, byte[] seen, JsonParser json, DeserializationContext context)
            throws IOException {
        boolean refused = false;
        for (Entry entry : table.entries) {
            byte state = seen[entry.index()];
            refused |= state == NULL || (state == UNSEEN && entry.whenMissing() == WhenMissing.REFUSE);
        }
        Object parts = read;
        MessageParser.IncomingMessage message = MessageParser.messageOf(context);
        List<Issue> issues = new ArrayList<>(0);
        for (Entry entry : table.entries) {
            JavaProperty declared = entry.declared();
            if (entry.whenMissing() == WhenMissing.READ_HEADER && message != null && declared != null) {
                Object value = message.header(table.owner, declared, issues);
                parts = value != null || declared.mayBeAbsent() ? put(parts, entry, value) : parts;
            } else if (!refused && seen[entry.index()] == UNSEEN && entry.standIn() != null) {
                JsonParser standIn = entry.standIn().traverse(json.getCodec());
                standIn.nextToken();
                parts = take(parts, entry, standIn, context);
            }
        }
        if (refused || !issues.isEmpty()) {
            issues.addAll(missing(seen));
            throw new InvalidPayloadException(issues);
        }
        return parts;
    }

    /** An issue for each field that should have had a value. */
    private List<Issue> missing(byte[] seen) {
        return Stream.of(table.entries)
                .filter(entry -> seen[entry.index()] == NULL
                        || (seen[entry.index()] == UNSEEN
                                && (entry.whenMissing() == WhenMissing.REFUSE
                                        || entry.whenMissing() == WhenMissing.LEAVE_TO_CLASS)))
                .map(entry -> Issue.of(entry.path(), IssueText.REQUIRED))
                .toList();
    }
}
