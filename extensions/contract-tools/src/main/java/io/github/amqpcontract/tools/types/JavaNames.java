package io.github.amqpcontract.tools.types;

import java.text.Normalizer;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/** Makes Java names of any text, and keeps those of one scope apart. They are ASCII, and differ in more than letter case. */
public final class JavaNames {
    private static final int LONGEST = 60;
    private static final Pattern WORD = Pattern.compile("[A-Z]+\\d*(?![a-z])|[A-Z]?[a-z]+\\d*|\\d+");

    private final Set<String> taken = new HashSet<>();
    private final Map<String, Integer> numbers = new HashMap<>();

    public JavaNames(Collection<String> reserved) {
        reserved.forEach(name -> taken.add(name.toLowerCase(Locale.ROOT)));
    }

    /** The first of these that is free, or else the first with a number. */
    public String claim(String wanted, String... others) {
        for (String name : Stream.concat(Stream.of(wanted), Stream.of(others)).toList()) {
            if (take(name)) {
                return name;
            }
        }
        String stem = wanted.equals(wanted.toUpperCase(Locale.ROOT)) ? wanted + "_" : wanted;
        while (true) {
            String name = stem + (numbers.merge(stem, 1, Integer::sum) + 1);
            if (take(name)) {
                return name;
            }
        }
    }

    private boolean take(String name) {
        return SourceVersion.isName(name) && taken.add(name.toLowerCase(Locale.ROOT));
    }

    public static String type(String text) {
        return startWithLetter(words(text).map(JavaNames::capitalize).collect(Collectors.joining()), "Value");
    }

    static String component(String text) {
        if (text.matches("[a-z][a-zA-Z\\d]{0," + LONGEST + "}")) {
            return text;
        }
        String name = type(text);
        return Character.toLowerCase(name.charAt(0)) + name.substring(1);
    }

    public static String constant(String text) {
        String name = words(text).collect(Collectors.joining("_")).toUpperCase(Locale.ROOT);
        return startWithLetter(name, name.isEmpty() ? "VALUE" : "VALUE_");
    }

    /** As a queue or exchange is named. */
    public static String dashed(String text) {
        return words(text).collect(Collectors.joining("-")).toLowerCase(Locale.ROOT);
    }

    private static Stream<String> words(String text) {
        String start = text.substring(0, Math.min(text.length(), LONGEST));
        return WORD.matcher(Normalizer.normalize(start, Normalizer.Form.NFD).replaceAll("\\p{M}", ""))
                .results()
                .map(word -> word.group());
    }

    private static String capitalize(String word) {
        return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1).toLowerCase(Locale.ROOT);
    }

    private static String startWithLetter(String name, String prefix) {
        return name.isEmpty() || Character.isDigit(name.charAt(0)) ? prefix + name : name;
    }
}
