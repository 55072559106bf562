package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationContext;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The parser of one message's body. It refuses a field that an object has twice, as Jackson can, but without making a set
 * for each object. For one thread.
 */
public final class MessageParser extends JsonParserDelegate {
    /** What reading an object may ask about the message as a whole. */
    @FunctionalInterface
    public interface IncomingMessage {
        /** The value of a {@code @Header} property; null if it is absent, or after adding an issue. */
        @Nullable
        Object header(Class<?> owner, JavaProperty property, List<Issue> issues);
    }

    /** Up to this many names of one object are compared one by one. */
    private static final int FEW = 24;

    private static final String[] NONE = {};

    private final IncomingMessage message;

    /** The names so far of all open objects, and where those of the innermost begin. */
    private String[] names = NONE;

    private int count;
    private int start;

    /** The {@code start} of each object further out. */
    private int[] outer = new int[4];

    private int outerCount;

    /** The names of the open objects that have more than a few, by their {@code start}. */
    private @Nullable Map<Integer, Set<String>> many;

    /** The context that the message is read in. A deserializer of the user's may read a part in another. */
    private @Nullable DeserializationContext context;

    /** Whether the current token is one that no field has claimed, and that has not been followed. */
    private boolean unclaimed;

    /** Whether the object whose fields are being claimed lacks one that it cannot simply do without. */
    boolean lacksField;

    public MessageParser(JsonParser body, IncomingMessage message) {
        super(body);
        this.message = message;
    }

    /** The message that is being read; null if a mapper was given some other JSON. */
    static @Nullable IncomingMessage messageOf(DeserializationContext context) {
        return context.getParser() instanceof MessageParser parser ? parser.message : null;
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        JsonToken token = delegate.nextToken();
        follow(token);
        return token;
    }

    @Override
    public boolean nextFieldName(SerializableString expected) throws IOException {
        boolean found = delegate.nextFieldName(expected);
        if (found) {
            add(expected.getValue());
        } else {
            follow(delegate.currentToken());
        }
        return found;
    }

    /** Whoever moves on through it, rather than through this parser, must {@link #follow} all but single values. */
    JsonParser body() {
        return delegate;
    }

    DeserializationContext context() {
        return Objects.requireNonNull(context);
    }

    /**
     * Whether the fields of the current object can be claimed. That is a quicker way through them, for a reader that asks
     * for each name once, and so cannot take one twice. It ends with {@link #claimEnd} or {@link #endClaims}.
     */
    @SuppressWarnings("ReferenceEquality")
    boolean startClaims(FieldTable fields, DeserializationContext reading) {
        if (context == null) {
            context = reading;
        }
        JsonToken token = delegate.currentToken();
        boolean atTag = token == JsonToken.VALUE_STRING && count - start == 1 && fields.exact(names[start]) == null;
        return context == reading && (token == JsonToken.START_OBJECT || atTag);
    }

    /** Moves to the field of this name if it comes next. Jackson compares the text as it stands, with no look-up. */
    boolean claim(SerializableString name) throws IOException {
        boolean found = unclaimed
                ? delegate.hasToken(JsonToken.FIELD_NAME) && name.getValue().equals(delegate.currentName())
                : delegate.nextFieldName(name);
        unclaimed = !found;
        return found;
    }

    /** Makes every further claim on this object fail. The current token must be a single value. */
    void stopClaiming() {
        unclaimed = true;
    }

    /** Moves to the end of the object, if that comes next and no field is lacking. */
    boolean claimEnd() throws IOException {
        JsonToken token = unclaimed ? delegate.currentToken() : delegate.nextToken();
        unclaimed = token != JsonToken.END_OBJECT || lacksField;
        if (!unclaimed) {
            leaveObject();
        }
        return !unclaimed;
    }

    /** Goes on as if the claimed fields had been read as usual, and stands on the next field or the end. */
    void endClaims(Supplier<List<String>> claimed) throws IOException {
        boolean advance = !unclaimed || delegate.hasToken(JsonToken.VALUE_NULL);
        unclaimed = false;
        JsonToken token = advance ? delegate.nextToken() : delegate.currentToken();
        for (String name : token == JsonToken.FIELD_NAME ? claimed.get() : List.<String>of()) {
            add(name);
        }
        follow(token);
    }

    void follow(@Nullable JsonToken token) throws IOException {
        if (token == JsonToken.FIELD_NAME) {
            add(delegate.currentName());
        } else if (token == JsonToken.START_OBJECT) {
            if (outerCount == outer.length) {
                outer = Arrays.copyOf(outer, outerCount * 2);
            }
            outer[outerCount++] = start;
            start = count;
        } else if (token == JsonToken.END_OBJECT) {
            leaveObject();
        }
    }

    private void leaveObject() {
        if (many != null) {
            many.remove(start);
        }
        count = start;
        start = outer[--outerCount];
    }

    private void add(String name) throws JsonParseException {
        boolean few = count - start < FEW;
        if (few ? count > start && isAmongFew(name) : !addToMany(name)) {
            throw new JsonParseException(delegate, "Duplicate field " + IssueText.quote(name));
        }
        if (few) {
            if (count == names.length) {
                names = Arrays.copyOf(names, count * 2 + 4);
            }
            names[count++] = name;
        }
    }

    private boolean isAmongFew(String name) {
        for (int i = start; i < count; i++) {
            if (names[i].hashCode() == name.hashCode() && names[i].equals(name)) {
                return true;
            }
        }
        return false;
    }

    private boolean addToMany(String name) {
        if (many == null) {
            many = new HashMap<>();
        }
        return many.computeIfAbsent(
                        start, unused -> new HashSet<>(Arrays.asList(names).subList(start, count)))
                .add(name);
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
