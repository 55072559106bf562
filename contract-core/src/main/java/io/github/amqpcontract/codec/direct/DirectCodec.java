package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.json.IncomingMessage;
import io.github.amqpcontract.codec.model.JacksonMappings;
import io.github.amqpcontract.codec.model.TypeModel;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes the usual messages of a type that is made of plain records. Immutable and thread-safe. */
public final class DirectCodec {
    /** The values of a larger body would seldom fit the slots of a {@link ParsedBody}. */
    private static final int MAX_BODY_BYTES = 1 << 20;

    private final ValueBinding root;
    private final JacksonMappings.Contexts contexts;

    private DirectCodec(ValueBinding root, ObjectMapper mapper) {
        this.root = root;
        this.contexts = new JacksonMappings.Contexts(mapper);
    }

    /**
     * Empty unless the type is plain throughout.
     *
     * @param mapper one that has none of the user's modules
     */
    public static Optional<DirectCodec> of(TypeModel model, ObjectMapper mapper) {
        try {
            ValueBinding root = new BindingCompiler(new JacksonMappings(mapper)).compile(model.root());
            return Optional.of(new DirectCodec(root, mapper));
        } catch (IOException | ReflectiveOperationException notPlain) {
            return Optional.empty();
        }
    }

    /**
     * The payload, not yet validated. Null if the general path must read this body; no constructor has run then.
     *
     * @throws JsonMappingException if a constructor refuses its values
     */
    public @Nullable Object read(byte[] utf8, int maxNesting, IncomingMessage message) throws JsonMappingException {
        if (utf8.length > MAX_BODY_BYTES) {
            return null;
        }
        ParsedBody body = new ParsedBody(contexts, message);
        try {
            int parsed;
            try {
                JsonScanner json = new JsonScanner(utf8, maxNesting);
                parsed = root.parse(json, body);
                json.expectEnd();
            } catch (IOException | RuntimeException unusual) {
                return null;
            }
            return root.build(body, parsed);
        } finally {
            body.release();
        }
    }

    /** Writes a valid payload. False if the general path must write it, or say why it cannot; the output is void then. */
    public boolean write(Object payload, JsonFactory factory, OutputStream output) {
        try (JsonGenerator json = factory.createGenerator(output)) {
            root.write(payload, new BodyWriter(json, contexts));
            return true;
        } catch (Throwable unusual) {
            IssueText.rethrowOutOfMemory(unusual);
            return false;
        }
    }
}
