package io.github.amqpcontract.tools.types;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Rewrites a pattern of JSON Schema, which is JavaScript's, where Java would read it differently. As far as it can, it uses
 * syntax that means the same in both, so that the result can be exported again.
 */
final class EcmaPatterns {
    private static final String SPACES =
            "\\t-\\r \\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff";
    private static final String ANY = "[\\s\\S]";

    /** An escape, or one character. */
    private static final Pattern TOKEN = Pattern.compile("(?s)\\\\[pPu]\\{[\\w=]+}|\\\\c[A-Za-z]|\\\\0(?!\\d)|\\\\.|.");

    private static final Map<String, String> PROPERTIES = Map.ofEntries(
            Map.entry("Letter", "L"),
            Map.entry("Uppercase_Letter", "Lu"),
            Map.entry("Lowercase_Letter", "Ll"),
            Map.entry("Mark", "M"),
            Map.entry("Number", "N"),
            Map.entry("Decimal_Number", "Nd"),
            Map.entry("digit", "Nd"),
            Map.entry("Punctuation", "P"),
            Map.entry("Symbol", "S"),
            Map.entry("Separator", "Z"));

    private EcmaPatterns() {}

    /** @param endsTheText whether a {@code $} at the very end is known to be matched against the end of the text */
    static String toJava(String pattern, boolean endsTheText) {
        StringBuilder java = new StringBuilder();
        boolean inClass = false;
        Matcher token = TOKEN.matcher(pattern);
        for (int at = 0; token.find(at); ) {
            String text = token.group();
            String whole = inClass ? "" : wholeClass(pattern, at);
            if (!whole.isEmpty()) {
                java.append(whole.equals("[]") ? "[^\\s\\S]" : ANY);
                at += whole.length();
                continue;
            }
            at = token.end();
            java.append(inClass ? insideClass(text) : outsideClass(text, endsTheText && at == pattern.length()));
            inClass = inClass ? !text.equals("]") : text.equals("[");
        }
        return java.toString();
    }

    /** The class of everything or of nothing that begins here, if one does. */
    private static String wholeClass(String pattern, int at) {
        return Stream.of(ANY, "[\\S\\s]", "[^]", "[]")
                .filter(known -> pattern.startsWith(known, at))
                .findFirst()
                .orElse("");
    }

    private static String outsideClass(String token, boolean isLast) {
        return switch (token) {
            case "\\s" -> "[" + SPACES + "]";
            case "." -> "[^\\n\\r\\u2028\\u2029]";
            // Java's also matches before a line break at the end.
            case "$" -> isLast ? token : "(?!" + ANY + ")";
            default -> anywhere(token);
        };
    }

    private static String insideClass(String token) {
        return switch (token) {
            case "\\s" -> SPACES;
            case "\\b" -> "\\u0008";
            case "[" -> "\\[";
            case "&" -> "\\u0026";
            default -> anywhere(token);
        };
    }

    private static String anywhere(String token) {
        if (token.matches("\\\\[pP]\\{.*")) {
            String name = token.substring("\\p{".length(), token.length() - 1);
            return token.substring(0, "\\p{".length()) + PROPERTIES.getOrDefault(name, name) + "}";
        }
        if (token.matches("\\\\c.")) {
            return "\\u%04x".formatted(token.charAt(2) % 32);
        }
        return switch (token) {
            case "\\S" -> "[^" + SPACES + "]";
            case "\\v" -> "\\u000b";
            case "\\0" -> "\\u0000";
            default -> token.replace("\\u{", "\\x{");
        };
    }
}
