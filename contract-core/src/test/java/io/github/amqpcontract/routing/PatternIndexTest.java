package io.github.amqpcontract.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PatternIndexTest {
    @Test
    void findsExactlyThePatternsThatShareAKeyWithTheQuery() {
        Random random = new Random(20_261_227);
        List<List<String>> patterns =
                Stream.generate(() -> phrase(random)).limit(300).toList();
        PatternIndex<List<String>> index = new PatternIndex<>();
        patterns.forEach(pattern -> index.add(pattern, pattern));

        for (int n = 0; n < 500; n++) {
            List<String> query = phrase(random);
            assertThat(index.overlapping(query))
                    .as("%s", query)
                    .isEqualTo(patterns.stream()
                            .filter(pattern -> overlap(pattern, query))
                            .toList());
        }
    }

    private static List<String> phrase(Random random) {
        List<String> words = List.of("a", "a", "b", "c", "", "*", "#");
        return random.ints(random.nextInt(6), 0, words.size())
                .mapToObj(words::get)
                .toList();
    }

    /** Whether some key matches both patterns. */
    private static boolean overlap(List<String> first, List<String> second) {
        boolean[][] rest = new boolean[first.size() + 1][second.size() + 1];
        for (int i = first.size(); i >= 0; i--) {
            for (int j = second.size(); j >= 0; j--) {
                String a = i < first.size() ? first.get(i) : null;
                String b = j < second.size() ? second.get(j) : null;
                if ("#".equals(a) || "#".equals(b)) {
                    rest[i][j] = (a != null && rest[i + 1][j]) || (b != null && rest[i][j + 1]);
                } else if (a == null || b == null) {
                    rest[i][j] = a == null && b == null;
                } else {
                    rest[i][j] = (a.equals("*") || b.equals("*") || a.equals(b)) && rest[i + 1][j + 1];
                }
            }
        }
        return rest[0][0];
    }
}
