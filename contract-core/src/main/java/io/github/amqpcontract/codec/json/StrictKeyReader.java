package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.deser.ContextualKeyDeserializer;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.model.JacksonMappings;
import java.io.IOException;

/** Says in our own words that a map's key cannot be read. */
final class StrictKeyReader extends KeyDeserializer {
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
        try {
            return jacksons.deserializeKey(key, context);
        } catch (MismatchedInputException e) {
            IssueText.rethrowOutOfMemory(e);
            throw new InvalidPayloadException("", "has a key that is not a valid " + type.getSimpleName());
        }
    }
}
