package io.github.amqpcontract.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.codec.json.FieldNameIndex;
import io.github.amqpcontract.codec.json.IncomingMessage;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One message while it is being decoded. For one thread. */
final class MessageBeingRead implements IncomingMessage {
    private final Encoded message;
    private final ComponentRoles roles;
    private final JsonFactory factory;
    private final BodyText body;
    private @Nullable FieldNameIndex names;

    MessageBeingRead(Encoded message, ComponentRoles roles, JsonFactory factory, BodyText body) {
        this.message = message;
        this.roles = roles;
        this.factory = factory;
        this.body = body;
    }

    JsonParser parser() throws IOException {
        return factory.createParser(body.reader());
    }

    @Override
    public @Nullable Object header(Class<?> owner, JavaProperty property, List<Issue> issues) {
        return roles.readHeader(owner, property, message.headers(), issues);
    }

    /** The body is read a second time for this, but only if it has a field in another spelling. */
    @Override
    public boolean mayHaveField(String name) {
        try {
            if (names == null) {
                names = new FieldNameIndex(parser(), body.size());
            }
            return names.mayHave(name);
        } catch (IOException e) {
            return true;
        }
    }
}
