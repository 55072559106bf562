package io.github.amqpcontract.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random values of a message type. It knows nothing of constraints, so some of them are invalid. */
final class Samples {
    private static final List<String> TEXTS =
            List.of("", " ", "a", "ab c", "abc", "1234", "A-12", "\u00a0", "é😀", "x@example.com", "a\nb", "a.b");

    private final Random random;
    private int depth;

    Samples(long seed) {
        this.random = new Random(seed);
    }

    Object of(Class<?> type) {
        return value(type, Object.class);
    }

    private Object value(Type type, Type variable) {
        if (type instanceof TypeVariable<?>) {
            return value(variable, Object.class);
        }
        if (!(type instanceof ParameterizedType generic)) {
            return plain((Class<?>) type, variable);
        }
        Type[] arguments = generic.getActualTypeArguments();
        Class<?> raw = (Class<?>) generic.getRawType();
        int size = depth > 4 ? 0 : random.nextInt(3);
        Stream<Object> items =
                Stream.generate(() -> value(arguments[0], variable)).limit(size);
        return switch (raw.getSimpleName()) {
            case "Optional" -> items.findFirst();
            case "List" -> items.toList();
            case "Set" ->
                new HashSet<>(
                        items.map(item -> random.nextInt(4) == 0 ? null : item).toList());
            case "Map" -> items.distinct().collect(Collectors.toMap(key -> key, key -> value(arguments[1], variable)));
            default -> plain(raw, arguments[0]);
        };
    }

    private Object plain(Class<?> type, Type variable) {
        if (type.isEnum()) {
            return pick(List.of(type.getEnumConstants()));
        }
        if (type.isSealed()) {
            List<Class<?>> cases = List.of(type.getPermittedSubclasses());
            return plain(depth > 4 ? Everything.Tree.Leaf.class : pick(cases), variable);
        }
        if (type.isRecord()) {
            return record(type, variable);
        }
        Instant instant = Instant.ofEpochSecond(random.nextInt(), random.nextBoolean() ? 0 : random.nextInt(1 << 29));
        int number = random.nextInt(5) == 0 ? random.nextInt() : random.nextInt(30) - 10;
        return switch (type.getSimpleName()) {
            case "String" -> pick(TEXTS);
            case "boolean" -> random.nextBoolean();
            case "byte" -> (byte) number;
            case "short" -> (short) number;
            case "char" -> (char) random.nextInt(0xd000);
            case "int", "Integer" -> number;
            case "long", "Long" -> (long) number * (random.nextBoolean() ? 1 : Integer.MAX_VALUE);
            case "float" -> random.nextFloat() * number;
            case "double" -> random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30);
            case "OptionalInt" -> random.nextBoolean() ? OptionalInt.empty() : OptionalInt.of(number);
            case "BigInteger" -> new BigInteger(100, random);
            case "BigDecimal" -> BigDecimal.valueOf(number * 35L, random.nextInt(4) - 1);
            case "UUID" -> new UUID(random.nextLong(), random.nextLong());
            case "byte[]" -> pick(TEXTS).getBytes(UTF_8);
            case "int[]" -> random.ints(random.nextInt(3)).toArray();
            case "Instant" -> instant;
            case "OffsetDateTime" -> instant.atOffset(ZoneOffset.ofHours(random.nextInt(24) - 12));
            case "LocalDate" -> LocalDate.ofInstant(instant, ZoneOffset.UTC);
            case "LocalDateTime" -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            case "YearMonth" -> YearMonth.from(instant.atOffset(ZoneOffset.UTC));
            case "Duration" -> Duration.ofMillis(number);
            case "Bean" -> bean();
            default -> throw new AssertionError("no sample of " + type);
        };
    }

    private Everything.Bean bean() {
        Everything.Bean bean = new Everything.Bean();
        bean.setLabel(pick(TEXTS));
        return bean;
    }

    private Object record(Class<?> type, Type variable) {
        depth++;
        RecordComponent[] components = type.getRecordComponents();
        Object[] values = new Object[components.length];
        for (int i = 0; i < values.length; i++) {
            boolean absent =
                    components[i].getAnnotatedType().isAnnotationPresent(Nullable.class) && random.nextBoolean();
            values[i] = absent ? null : value(components[i].getGenericType(), variable);
        }
        depth--;
        try {
            Constructor<?> constructor = type.getDeclaredConstructors()[0];
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
