package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.SerializerProvider;
import io.github.amqpcontract.codec.model.JacksonMappings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Where one payload is written. Jackson writes each scalar, as if it stood alone, and the bindings write the punctuation
 * between them. For one thread.
 */
final class BodyWriter {
    final JsonGenerator json;
    private final JacksonMappings.Contexts contexts;
    private @Nullable SerializerProvider provider;

    BodyWriter(JsonGenerator json, JacksonMappings.Contexts contexts) {
        this.json = json.setRootValueSeparator(null);
        this.contexts = contexts;
    }

    /** Text as a JSON string, escaped as Jackson escapes the name of a property. */
    static String quoted(String text) {
        return '"' + new String(new SerializedString(text).asQuotedUTF8(), StandardCharsets.UTF_8) + '"';
    }

    /** A class that is not the JDK's may have a serializer of its own. */
    static void requireJdk(Object container) throws UnusualValueException {
        UnusualValueException.unless(container.getClass().getClassLoader() == null);
    }

    void element(ValueBinding binding, @Nullable Object value) throws Throwable {
        if (value == null) {
            json.writeNull();
        } else {
            binding.write(value, this);
        }
    }

    void withItsSerializer(Object scalar) throws IOException {
        if (provider == null) {
            provider = contexts.writing();
        }
        provider.defaultSerializeValue(scalar, json);
    }
}
