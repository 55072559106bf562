package io.github.amqpcontract.codec.reflect;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the Kotlin compiler recorded about a class in its {@code kotlin.Metadata} annotation, the only place where
 * nullability and defaults survive. Reading that needs Kotlin's libraries, so contract-kotlin does it.
 *
 * @param parameters those of the primary constructor, if there is one
 * @param sealedCases the binary names of a sealed type's direct subclasses
 */
public record KotlinMetadata(
        Optional<List<Declared>> parameters,
        Map<String, Declared> properties,
        List<String> sealedCases,
        boolean singleton,
        @Nullable ValueClass valueClass) {
    /**
     * A constructor's parameter or a property.
     *
     * @param initialized whether it has a value without being given one
     * @param className the binary name of its type's class, which may exist only in Kotlin; empty for a type variable
     */
    public record Declared(String name, Nullness nullness, boolean initialized, boolean mutable, String className) {}

    /** The service that contract-kotlin provides. */
    public interface Source {
        /** Empty if the compiler made this class for something other than a class, such as a file's functions. */
        Optional<KotlinMetadata> read(Class<?> type);
    }

    /** An error, so that it passes through Jackson, which would report an exception as a fault of the type. */
    public static final class MissingModuleError extends LinkageError {
        private static final long serialVersionUID = 1;

        MissingModuleError(Class<?> type) {
            super(type.getSimpleName()
                    + " is a Kotlin class. Add the dependency io.github.amqpcontract:contract-kotlin.");
        }
    }

    private static final ClassValue<Optional<KotlinMetadata>> OF_CLASS = new ClassValue<>() {
        @Override
        protected Optional<KotlinMetadata> computeValue(Class<?> type) {
            if (!isOn(type)) {
                return Optional.empty();
            }
            // The tools load a contract, and what it depends on, in a class loader below their own.
            return ServiceLoader.load(Source.class, Source.class.getClassLoader())
                    .findFirst()
                    .or(() -> ServiceLoader.load(Source.class, type.getClassLoader())
                            .findFirst())
                    .orElseThrow(() -> new MissingModuleError(type))
                    .read(type);
        }
    };

    /** Empty for a class that is not Kotlin's. */
    static Optional<KotlinMetadata> of(Class<?> type) {
        return OF_CLASS.get(type);
    }

    private static boolean isOn(Class<?> type) {
        return Stream.of(type.getDeclaredAnnotations())
                .anyMatch(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
    }
}
