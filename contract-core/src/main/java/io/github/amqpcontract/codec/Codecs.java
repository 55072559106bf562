package io.github.amqpcontract.codec;

import com.fasterxml.jackson.databind.Module;
import io.github.amqpcontract.Format;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.reflect.KotlinMetadata;
import io.github.amqpcontract.codec.reflect.LibraryVersions;
import io.github.amqpcontract.wire.Text;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the codec of a schema, and shares it between equal schemas. Thread-safe. */
public final class Codecs {
    /** A program that makes new modules again and again must not fill the heap with codecs. */
    private static final int MAX_SHARED_PER_TYPE = 16;

    private static final ClassValue<Map<List<?>, Codec<?>>> SHARED = new ClassValue<>() {
        @Override
        protected Map<List<?>, Codec<?>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private Codecs() {}

    @SuppressWarnings("unchecked") // the codecs of a class are all for that class
    public static <T> Codec<T> json(@Nullable Class<T> type, List<Module> modules, boolean lenient) {
        if (type == null) {
            return new UnusableCodec<>(List.of("the payload type is null. Pass a record's class."));
        }
        Map<List<?>, Codec<?>> shared = SHARED.get(type);
        List<?> options = List.of(modules, lenient);
        Codec<?> codec = shared.get(options);
        if (codec == null) {
            // Outside any lock: examining a type runs the static initializers of the user's classes.
            codec = examine(type, modules, lenient);
            if (shared.size() < MAX_SHARED_PER_TYPE) {
                shared.put(options, codec);
            }
        }
        return (Codec<T>) codec;
    }

    public static <T> Codec<T> format(
            Class<T> type,
            String contentType,
            Format.Encoder<T> encoder,
            Format.Decoder<T> decoder,
            Map<String, Function<? super T, String>> keyParts) {
        if (type == null || contentType == null || encoder == null || decoder == null) {
            return new UnusableCodec<>(
                    List.of("its Format was given null. Pass a class, a content type, an encoder and a decoder."));
        }
        if (contentType.isBlank() || !Text.isShort(contentType)) {
            return new UnusableCodec<>(
                    List.of("its Format's content type is blank or longer than 255 bytes. Change it."));
        }
        return new FormatCodec<>(type, contentType, encoder, decoder, keyParts);
    }

    private static <T> Codec<T> examine(Class<T> type, List<Module> modules, boolean lenient) {
        List<String> unsupported = LibraryVersions.problems();
        if (!unsupported.isEmpty()) {
            return new UnusableCodec<>(unsupported);
        }
        String cannot = type.getSimpleName() + " cannot be examined: ";
        try {
            return JsonCodec.of(type, modules, lenient);
        } catch (RuntimeException | ExceptionInInitializerError | StackOverflowError e) {
            IssueText.rethrowOutOfMemory(e);
            return new UnusableCodec<>(List.of(cannot + IssueText.describe(e)));
        } catch (KotlinMetadata.MissingModuleError e) {
            return new UnusableCodec<>(List.of(IssueText.describe(e)));
        } catch (LinkageError e) {
            return new UnusableCodec<>(List.of(cannot + e + ". " + LibraryVersions.linkageAdvice()));
        }
    }
}
