package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationContext;
import io.github.amqpcontract.codec.issue.IssueText;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parser of one message's body. It refuses a field that an object has twice, as Jackson can, but without making a set
 * for each object. For one thread.
 */
public final class MessageParser extends JsonParserDelegate {
    /** Up to this many names of one object are compared one by one. */
    private static final int FEW = 24;

    private final IncomingMessage message;

    /** The names so far of all open objects, and for each of those where its own begin. */
    private String[] names = new String[16];

    private int[] starts = new int[4];
    private int count;
    private int level = -1;

    /** The names of the open objects that have more than a few, by level. */
    private @Nullable Map<Integer, Set<String>> many;

    public MessageParser(JsonParser body, IncomingMessage message) {
        super(body);
        this.message = message;
    }

    /** The message that is being read; null if a mapper was given some other JSON. */
    static @Nullable IncomingMessage messageOf(DeserializationContext context) {
        return context.getParser() instanceof MessageParser parser ? parser.message : null;
    }

    /** For reading the current token only. Moving on must go through this parser. */
    JsonParser body() {
        return delegate;
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        JsonToken token = delegate.nextToken();
        if (token == JsonToken.FIELD_NAME) {
            String name = delegate.currentName();
            if (!add(name)) {
                throw new JsonParseException(delegate, "Duplicate field " + IssueText.quote(name));
            }
        } else if (token == JsonToken.START_OBJECT) {
            if (++level == starts.length) {
                starts = Arrays.copyOf(starts, level * 2);
            }
            starts[level] = count;
        } else if (token == JsonToken.END_OBJECT) {
            if (many != null) {
                many.remove(level);
            }
            count = starts[level--];
        }
        return token;
    }

    private boolean add(String name) {
        int start = starts[level];
        if (count - start == FEW) {
            if (many == null) {
                many = new HashMap<>();
            }
            return many.computeIfAbsent(
                            level, unused -> new HashSet<>(Arrays.asList(names).subList(start, count)))
                    .add(name);
        }
        int hash = name.hashCode();
        for (int i = start; i < count; i++) {
            if (names[i].hashCode() == hash && names[i].equals(name)) {
                return false;
            }
        }
        if (count == names.length) {
            names = Arrays.copyOf(names, count * 2);
        }
        names[count++] = name;
        return true;
    }

    @Override
    public @Nullable JsonToken nextValue() throws IOException {
        JsonToken token = nextToken();
        return token == JsonToken.FIELD_NAME ? nextToken() : token;
    }

    @Override
    public JsonParser skipChildren() throws IOException {
        JsonToken token = currentToken();
        for (int open = token != null && token.isStructStart() ? 1 : 0; open > 0 && (token = nextToken()) != null; ) {
            open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        }
        return this;
    }
}
