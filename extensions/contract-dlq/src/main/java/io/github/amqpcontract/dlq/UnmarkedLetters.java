package io.github.amqpcontract.dlq;

import io.github.amqpcontract.DeadLetter;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Remembers selected letters that could not be copied, and so carry no mark. They are known by their id, time and body.
 * Only the first 1,000 are remembered. Filled by one thread, and then only read.
 */
final class UnmarkedLetters {
    private record Fingerprint(Optional<String> id, Optional<Instant> time, UUID body) {
        static Fingerprint of(DeadLetter letter) {
            return new Fingerprint(
                    letter.messageId(),
                    letter.time(),
                    UUID.nameUUIDFromBytes(letter.raw().body()));
        }
    }

    private static final int MAX_LETTERS = 1_000;

    private final Set<Fingerprint> known = new HashSet<>();

    void add(DeadLetter letter) {
        if (known.size() < MAX_LETTERS) {
            known.add(Fingerprint.of(letter));
        }
    }

    boolean contains(DeadLetter letter) {
        return !known.isEmpty() && known.contains(Fingerprint.of(letter));
    }
}
