package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.routing.Topics;
import java.util.List;

/** Compares the patterns of topic bindings. */
public final class TopicPatterns {
    private TopicPatterns() {}

    /** Whether a topic pattern matches a key, or every key that another pattern matches. */
    public static boolean covers(String pattern, String other) {
        List<String> words = Topics.words(other);
        // Which beginnings of the other the pattern's words so far can stand for.
        boolean[] reached = new boolean[words.size() + 1];
        reached[0] = true;
        for (String word : Topics.words(pattern)) {
            boolean[] next = new boolean[reached.length];
            for (int i = 0; i < next.length; i++) {
                next[i] = word.equals("#")
                        ? reached[i] || (i > 0 && next[i - 1])
                        : i > 0
                                && reached[i - 1]
                                && (word.equals("*") ? !words.get(i - 1).equals("#") : word.equals(words.get(i - 1)));
            }
            reached = next;
        }
        return reached[words.size()];
    }
}
