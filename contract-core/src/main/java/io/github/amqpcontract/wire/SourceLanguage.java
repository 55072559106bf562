package io.github.amqpcontract.wire;

import java.util.stream.Stream;

/** Tells in which language a user's class was written, so that an error can show its mending in that language. */
public final class SourceLanguage {
    private SourceLanguage() {}

    public static boolean isKotlin(Class<?> type) {
        return Stream.of(type.getDeclaredAnnotations())
                .anyMatch(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
    }
}
