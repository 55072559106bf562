package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.worker.settle.CrashTally;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CrashNoteTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
    private static final CrashTally ONE = new CrashTally(1, false);

    private static CrashNote note(long tag, Map<String, CrashTally> tallies) {
        return new CrashNote(tag, NOW, tallies);
    }

    @Test
    void isALineOfTextForEachMessage() {
        Encoded stored = CrashNote.encode("q.crash-notes", Map.of("0a1b", new CrashTally(3, true)));

        assertThat(stored.body()).asString(StandardCharsets.UTF_8).isEqualTo("0a1b 3 true\n");
        assertThat(CrashNote.decode(1, stored).orElseThrow().tallies()).containsEntry("0a1b", new CrashTally(3, true));
        assertThat(CrashNote.decode(1, stored.toBuilder().type("someone else's").build()))
                .isEmpty();
    }

    @Test
    void theLatestLineCountsAndOldNotesDoNot() {
        var old = new CrashNote(1, NOW.minus(CrashNote.LIFETIME), Map.of("old", ONE));
        List<CrashNote> notes =
                List.of(old, note(2, Map.of("a", ONE, "b", ONE)), note(3, Map.of("a", CrashTally.NONE)));

        assertThat(CrashNote.tallies(notes, NOW)).isEqualTo(Map.of("b", ONE));
    }

    @Test
    void aNoteStaysWhileItHasALiveTallyOrOverrulesOneThatStays() {
        List<CrashNote> notes = List.of(
                note(1, Map.of("c", ONE)),
                note(2, Map.of("a", ONE, "b", ONE)),
                note(3, Map.of("a", CrashTally.NONE)),
                note(4, Map.of("c", CrashTally.NONE)),
                note(5, Map.of()));

        assertThat(CrashNote.spent(notes, NOW)).extracting(CrashNote::tag).containsExactly(1L, 4L, 5L);
    }
}
