package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.deser.ContextualKeyDeserializer;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.model.JacksonMappings;
import java.io.IOException;
import java.util.Set;

/** Says in our own words that a map's key cannot be read, and refuses one that repeats another in a different spelling. */
final class StrictKeyReader extends KeyDeserializer {
    /** The keys so far of the innermost map that is being read, as an attribute of the context. */
    record KeysSoFar(Class<?> type, Set<Object> keys) {}

    private final KeyDeserializer jacksons;
    private final Class<?> type;

    private StrictKeyReader(KeyDeserializer jacksons, Class<?> type) {
        this.jacksons = jacksons;
        this.type = type;
    }

    static KeyDeserializer around(KeyDeserializer reader, Class<?> type) {
        boolean canFail = type != String.class
                && JacksonMappings.isJacksons(reader)
                && !(reader instanceof ContextualKeyDeserializer);
        return canFail ? new StrictKeyReader(reader, type) : reader;
    }

    @Override
    public Object deserializeKey(String key, DeserializationContext context) throws IOException {
        if (TimeReader.lacksOffset(type, key)) {
            throw new InvalidPayloadException("", "has a key that " + JsonIssues.expected(type));
        }
        try {
            Object value = jacksons.deserializeKey(key, context);
            if (context.getAttribute(KeysSoFar.class) instanceof KeysSoFar map
                    && map.type() == type
                    && !map.keys().add(value)) {
                throw new InvalidPayloadException(
                        "", "has one key twice in different spellings, once as " + IssueText.quote(key) + ". Send one");
            }
            return value;
        } catch (MismatchedInputException e) {
            IssueText.rethrowOutOfMemory(e);
            throw new InvalidPayloadException("", "has a key that is not a valid " + type.getSimpleName());
        }
    }
}
