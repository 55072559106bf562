package io.github.amqpcontract.console.letters;

import io.github.amqpcontract.DeadLetter;
import java.util.UUID;

/**
 * A letter that a pass has met for the first time.
 *
 * @param shown the same letter, as the page may see it
 */
record MetLetter(UUID fingerprint, String deadLetterQueue, DeadLetter real, DeadLetter shown) {}
