package io.github.amqpcontract.tools.types;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a document's text as text in Java source. String literals are JavaPoet's business. */
public final class JavaText {
    private static final int WIDTH = 105;

    private JavaText() {}

    /** Javadoc in which nothing is a tag, an escape or the end of the comment. It ends with a line break. */
    public static String javadoc(String text) {
        return Stream.of(text.strip().split("\\R\\h*\\R\\s*", -1))
                .map(JavaText::paragraph)
                .collect(Collectors.joining("\n\n<p>", "", "\n"));
    }

    /** As {@link #javadoc}, as one paragraph with no line break after it. */
    static String paragraph(String text) {
        StringBuilder wrapped = new StringBuilder();
        int column = 0;
        for (String word : text.strip().split("\\s+", -1)) {
            String safe = word.codePoints()
                    .map(c -> isShowable(c) ? c : '?')
                    .mapToObj(c -> switch (c) {
                        case '&' -> "&amp;";
                        case '<' -> "&lt;";
                        case '>' -> "&gt;";
                        default -> c < ' ' || c > '~' || c == '@' || c == '\\' ? "&#" + c + ";" : Character.toString(c);
                    })
                    .collect(Collectors.joining())
                    .replace("*/", "*&#47;")
                    .replace("/*", "/&#42;");
            if (column > 0) {
                boolean full = column + safe.length() > WIDTH;
                wrapped.append(full ? '\n' : ' ');
                column = full ? 0 : column + 1;
            }
            wrapped.append(safe);
            column += safe.length();
        }
        return wrapped.toString();
    }

    private static boolean isShowable(int codePoint) {
        return Character.isDefined(codePoint)
                && !Character.isISOControl(codePoint)
                && Character.getType(codePoint) != Character.SURROGATE;
    }

    /** Escapes what is beyond ASCII. Only string literals have any, and none of it means anything to the compiler. */
    public static String ascii(String source) {
        StringBuilder text = new StringBuilder();
        source.chars()
                .forEach(c ->
                        text.append(c > '~' ? String.format(Locale.ROOT, "\\u%04x", c) : String.valueOf((char) c)));
        return text.toString();
    }
}
