package io.github.amqpcontract.codec.reflect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.annotation.Annotation;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the Kotlin compiler recorded about a class in its {@code kotlin.Metadata} annotation, the only place where
 * nullability and defaults survive. Kotlin's own readers would be a dependency for everyone, or set-up for Kotlin users.
 * The numbers are those of the compiler's {@code metadata.proto}, which never reuses one.
 *
 * @param parameters those of the primary constructor, if there is one
 * @param sealedCases the binary names of a sealed type's direct subclasses
 */
record KotlinMetadata(
        Optional<List<Declared>> parameters,
        Map<String, Declared> properties,
        List<String> sealedCases,
        boolean singleton) {

    /**
     * A constructor's parameter or a property.
     *
     * @param initialized whether it has a value without being given one
     * @param className the binary name of its type's class; empty for a built-in type or a type variable
     */
    record Declared(String name, Nullness nullness, boolean initialized, boolean mutable, String className) {}

    private static final int CLASS_FLAGS = 1;
    private static final int CLASS_CONSTRUCTOR = 8;
    private static final int CLASS_PROPERTY = 10;
    private static final int CLASS_SEALED_CASE = 16;
    private static final int CONSTRUCTOR_FLAGS = 1;
    private static final int CONSTRUCTOR_PARAMETER = 2;
    private static final int PARAMETER_FLAGS = 1;
    private static final int PROPERTY_FLAGS = 11;
    private static final int DECLARED_NAME = 2;
    private static final int DECLARED_TYPE = 3;
    private static final int TYPE_ARGUMENT = 2;
    private static final int TYPE_NULLABLE = 3;
    private static final int TYPE_CLASS_NAME = 6;
    private static final int ARGUMENT_TYPE = 2;

    private static final int KIND_SHIFT = 6;
    private static final int KIND_OBJECT = 5;
    private static final int IS_SECONDARY = 1 << 4;
    private static final int DECLARES_DEFAULT = 1 << 1;
    private static final int IS_VAR = 1 << 8;
    private static final int IS_LATEINIT = 1 << 12;

    private static final ClassValue<Optional<KotlinMetadata>> OF_CLASS = new ClassValue<>() {
        @Override
        protected Optional<KotlinMetadata> computeValue(Class<?> type) {
            return Stream.of(type.getDeclaredAnnotations())
                    .filter(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"))
                    .filter(annotation -> element(annotation, "k").equals(1))
                    .findFirst()
                    .map(annotation ->
                            parse((String[]) element(annotation, "d1"), (String[]) element(annotation, "d2")));
        }
    };

    /** Empty for a class that is not Kotlin's. */
    static Optional<KotlinMetadata> of(Class<?> type) {
        return OF_CLASS.get(type);
    }

    private static Object element(Annotation annotation, String name) {
        try {
            return annotation.annotationType().getMethod(name).invoke(annotation);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("its Kotlin metadata cannot be read", e);
        }
    }

    private static KotlinMetadata parse(String[] data, String[] strings) {
        // After a marker, each character is a byte: first a table about the strings, and then the class.
        ByteBuffer bytes = ByteBuffer.wrap(String.join("", data).substring(1).getBytes(ISO_8859_1));
        ProtobufFields.block(bytes);
        ProtobufFields type = new ProtobufFields(bytes);

        Optional<List<Declared>> parameters = type.messages(CLASS_CONSTRUCTOR)
                .filter(constructor -> (constructor.number(CONSTRUCTOR_FLAGS, 0) & IS_SECONDARY) == 0)
                .findFirst()
                .map(constructor -> constructor
                        .messages(CONSTRUCTOR_PARAMETER)
                        .map(parameter -> declared(
                                parameter,
                                strings,
                                (parameter.number(PARAMETER_FLAGS, 0) & DECLARES_DEFAULT) != 0,
                                false))
                        .toList());
        Map<String, Declared> properties = new LinkedHashMap<>();
        type.messages(CLASS_PROPERTY).forEach(property -> {
            int flags = property.number(PROPERTY_FLAGS, 0);
            Declared declared = declared(property, strings, (flags & IS_LATEINIT) == 0, (flags & IS_VAR) != 0);
            properties.put(declared.name(), declared);
        });
        List<String> cases = type.packedNumbers(CLASS_SEALED_CASE).stream()
                .map(index -> className(strings[index]))
                .toList();
        return new KotlinMetadata(
                parameters, properties, cases, ((type.number(CLASS_FLAGS, 0) >> KIND_SHIFT) & 7) == KIND_OBJECT);
    }

    private static Declared declared(ProtobufFields fields, String[] strings, boolean initialized, boolean mutable) {
        String className = fields.messages(DECLARED_TYPE)
                .map(type -> type.number(TYPE_CLASS_NAME, -1))
                .filter(index -> index >= 0)
                .map(index -> className(strings[index]))
                .findFirst()
                .orElse("");
        return new Declared(
                strings[fields.number(DECLARED_NAME, 0)],
                nullness(fields, DECLARED_TYPE),
                initialized,
                mutable,
                className);
    }

    private static String className(String descriptor) {
        return descriptor.endsWith(";")
                ? descriptor.substring(1, descriptor.length() - 1).replace('/', '.')
                : "";
    }

    private static Nullness nullness(ProtobufFields owner, int field) {
        return owner.messages(field)
                .findFirst()
                .map(type -> new Nullness(
                        type.number(TYPE_NULLABLE, 0) != 0,
                        type.messages(TYPE_ARGUMENT)
                                .map(argument -> nullness(argument, ARGUMENT_TYPE))
                                .toList()))
                .orElse(Nullness.NEVER);
    }
}
