package io.github.amqpcontract.routing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Topic patterns as RabbitMQ reads them: words between dots, {@code *} for one word, {@code #} for any number. The
 * empty string has no words; any other may have empty ones.
 *
 * <p>A <em>shape</em> is a key in which a word may be {@link #ANY}. Matched as a key, it matches exactly the patterns
 * that all of its keys match.
 */
public final class Topics {
    /** No word can equal it, since it is a dot. */
    public static final String ANY = ".";

    private Topics() {}

    public static List<String> words(String key) {
        if (key.indexOf('.') < 0) {
            return key.isEmpty() ? List.of() : List.of(key);
        }
        return List.of(key.split("\\.", -1));
    }

    public static boolean matches(List<String> pattern, List<String> key) {
        int p = 0;
        int k = 0;
        int lastHash = -1;
        int takenUpTo = 0;
        while (k < key.size()) {
            String word = p < pattern.size() ? pattern.get(p) : null;
            if ("#".equals(word)) {
                lastHash = p++;
                takenUpTo = k;
            } else if ("*".equals(word) || key.get(k).equals(word)) {
                p++;
                k++;
            } else if (lastHash >= 0) {
                p = lastHash + 1;
                k = ++takenUpTo;
            } else {
                return false;
            }
        }
        while (p < pattern.size() && pattern.get(p).equals("#")) {
            p++;
        }
        return p == pattern.size();
    }

    /** The shapes that together hold the keys of this shape which match the pattern. */
    public static Set<List<String>> narrow(List<String> shape, List<String> pattern) {
        return matches(pattern, shape) ? Set.of(shape) : narrow(shape, pattern, new HashMap<>());
    }

    private static Set<List<String>> narrow(
            List<String> shape, List<String> pattern, Map<List<Integer>, Set<List<String>>> known) {
        List<Integer> position = List.of(shape.size(), pattern.size());
        Set<List<String>> shapes = known.get(position);
        if (shapes != null) {
            return shapes;
        }
        shapes = new LinkedHashSet<>();
        if (pattern.isEmpty() && shape.isEmpty()) {
            shapes.add(List.of());
        }
        boolean hash = !pattern.isEmpty() && pattern.get(0).equals("#");
        if (hash) {
            shapes.addAll(narrow(shape, tail(pattern), known));
        }
        if (!pattern.isEmpty() && !shape.isEmpty()) {
            String word = hash || pattern.get(0).equals("*") ? shape.get(0) : pattern.get(0);
            if (shape.get(0).equals(word) || shape.get(0).equals(ANY)) {
                for (List<String> rest : narrow(tail(shape), hash ? pattern : tail(pattern), known)) {
                    List<String> narrowed = new ArrayList<>(rest);
                    narrowed.add(0, word);
                    shapes.add(narrowed);
                }
            }
        }
        known.put(position, shapes);
        return shapes;
    }

    /** Shapes that a pattern matches, with each {@code #} as one word and as two. */
    public static List<List<String>> samples(List<String> pattern) {
        List<String> shorter = new ArrayList<>();
        List<String> longer = new ArrayList<>();
        for (String word : pattern) {
            String sample = word.equals("*") || word.equals("#") ? ANY : word;
            shorter.add(sample);
            longer.addAll(word.equals("#") ? List.of(ANY, ANY) : List.of(sample));
        }
        return List.of(shorter, longer);
    }

    /** A shape as people write it. */
    public static String show(List<String> shape) {
        return String.join(
                ".", shape.stream().map(word -> word.equals(ANY) ? "*" : word).toList());
    }

    private static List<String> tail(List<String> words) {
        return words.subList(1, words.size());
    }
}
