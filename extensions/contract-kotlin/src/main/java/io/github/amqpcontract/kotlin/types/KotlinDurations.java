package io.github.amqpcontract.kotlin.types;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Objects;

/** Converts between Java's {@code Duration} and the bare value of Kotlin's, by Kotlin's public functions for ISO text. */
final class KotlinDurations {
    private final Method toText;
    private final Object companion;
    private final Method fromText;

    KotlinDurations(Class<?> duration) {
        try {
            toText = duration.getMethod("toIsoString-impl", long.class);
            companion = duration.getField("Companion").get(null);
            fromText = companion.getClass().getMethod("parseIsoString-UwyO8pc", String.class);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this version of Kotlin's Duration is not known", e);
        }
    }

    Duration toJava(Object bare) {
        return Duration.parse(String.valueOf(KotlinValueClass.call(toText, null, bare)));
    }

    Object fromJava(Duration duration) {
        String text = (duration.isNegative() ? "-" : "") + duration.abs();
        return Objects.requireNonNull(KotlinValueClass.call(fromText, companion, text));
    }
}
