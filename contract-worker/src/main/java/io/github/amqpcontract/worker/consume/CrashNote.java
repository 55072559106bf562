package io.github.amqpcontract.worker.consume;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.wire.RandomIds;
import io.github.amqpcontract.worker.settle.CrashTally;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One message of a queue's crash notes. Its body has a line for each message that it is about: the identity, the number of
 * crashes, and whether it ran alone. The latest line about a message is the one that counts. This is a stored format.
 */
record CrashNote(long tag, Instant written, Map<String, CrashTally> tallies) {
    static final Duration LIFETIME = Duration.ofDays(7);

    private static final String TYPE = "amqp-contract.crash-note";
    private static final Pattern LINE = Pattern.compile("^(\\S+) (\\d{1,9}) (true|false)$", Pattern.MULTILINE);

    static Encoded encode(String queue, Map<String, CrashTally> tallies) {
        StringBuilder text = new StringBuilder();
        tallies.forEach(
                (identity, tally) -> text.append(identity + " " + tally.crashes() + " " + tally.alone() + "\n"));
        return Encoded.builder("", queue)
                .type(TYPE)
                .messageId(RandomIds.next())
                .timestamp(Instant.now())
                .persistent(true)
                .mandatory(true)
                .body(text.toString().getBytes(UTF_8))
                .build();
    }

    /** Empty if the message is not one of ours. */
    static Optional<CrashNote> decode(long tag, Encoded message) {
        Map<String, CrashTally> tallies = new HashMap<>();
        LINE.matcher(new String(message.body(), UTF_8))
                .results()
                .forEach(line -> tallies.put(
                        line.group(1),
                        new CrashTally(Integer.parseInt(line.group(2)), Boolean.parseBoolean(line.group(3)))));
        return message.timestamp()
                .filter(any -> message.type().equals(Optional.of(TYPE)))
                .map(written -> new CrashNote(tag, written, tallies));
    }

    /** The tallies of the messages that have crashes against them. The notes are in the order in which they were written. */
    static Map<String, CrashTally> tallies(List<CrashNote> notes, Instant now) {
        Map<String, CrashTally> latest = new HashMap<>();
        notes.stream()
                .filter(note -> note.written.plus(LIFETIME).isAfter(now))
                .forEach(note -> latest.putAll(note.tallies));
        latest.values().removeIf(tally -> tally.crashes() == 0);
        return latest;
    }

    /** The notes without which the tallies are the same. One that overrules a line of a note that stays has to stay too. */
    static List<CrashNote> spent(List<CrashNote> notes, Instant now) {
        Map<String, CrashNote> needed = new HashMap<>();
        Set<String> live = tallies(notes, now).keySet();
        notes.forEach(
                note -> note.tallies.keySet().stream().filter(live::contains).forEach(id -> needed.put(id, note)));
        Set<Long> neededTags = needed.values().stream().map(CrashNote::tag).collect(Collectors.toSet());
        Set<String> mentioned = new HashSet<>();
        List<CrashNote> spent = new ArrayList<>();
        for (CrashNote note : notes) {
            if (neededTags.contains(note.tag) || note.tallies.keySet().stream().anyMatch(mentioned::contains)) {
                mentioned.addAll(note.tallies.keySet());
            } else {
                spent.add(note);
            }
        }
        return spent;
    }
}
