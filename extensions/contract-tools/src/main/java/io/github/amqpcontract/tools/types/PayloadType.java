package io.github.amqpcontract.tools.types;

import com.palantir.javapoet.CodeBlock;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.Year;
import java.time.YearMonth;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a route carries.
 *
 * @param definition its generated type; null if it has none
 * @param schema otherwise, the expression for its {@code Schema}
 */
public record PayloadType(@Nullable TypeDefinition definition, CodeBlock schema, boolean lenient, int version) {
    static PayloadType of(TypeDefinition definition) {
        return new PayloadType(definition, CodeBlock.of(""), false, 1);
    }

    static PayloadType of(CodeBlock schema) {
        return new PayloadType(null, schema, false, 1);
    }

    PayloadType inVersion(int other) {
        return new PayloadType(definition, schema, lenient, other);
    }

    /** Whether its class alone says all about it. */
    public boolean isPlainClass() {
        return definition != null && !lenient && version == 1;
    }

    /** The component that can fill a word of a routing key from this field or header, in every case of the type. */
    public Optional<String> keyComponent(boolean header, String wireName) {
        if (definition == null) {
            return Optional.empty();
        }
        List<Optional<String>> names = (definition.cases.isEmpty()
                        ? Stream.of(definition)
                        : definition.cases.values().stream())
                .map(owner -> owner.fields.stream()
                        .filter(field -> owner.kind == TypeDefinition.Kind.RECORD
                                && field.header() == header
                                && field.wireName().equals(wireName)
                                && fitsAKey(field.type()))
                        .map(RecordField::name)
                        .findFirst())
                .distinct()
                .toList();
        return names.size() == 1 ? names.get(0) : Optional.empty();
    }

    private static boolean fitsAKey(ValueType type) {
        return type.defined() == null
                ? type.is(
                        String.class,
                        UUID.class,
                        byte.class,
                        short.class,
                        int.class,
                        long.class,
                        BigInteger.class,
                        boolean.class,
                        char.class,
                        LocalDate.class,
                        YearMonth.class,
                        Year.class,
                        Currency.class)
                : type.defined().kind == TypeDefinition.Kind.ENUM;
    }
}
