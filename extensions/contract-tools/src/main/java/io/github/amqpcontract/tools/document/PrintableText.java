package io.github.amqpcontract.tools.document;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spells out the characters that a terminal would obey or hide, with escapes that JSON and YAML read too. */
public final class PrintableText {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private PrintableText() {}

    public static String line(String text) {
        return CONTROL.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group().chars().mapToObj("\\u%04x"::formatted).collect(Collectors.joining())));
    }

    static String lines(String text) {
        return text.lines().map(PrintableText::line).collect(Collectors.joining("\n", "", "\n"));
    }
}
