package io.github.amqpcontract.console.letters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.console.message.ConsoleJson;
import io.github.amqpcontract.console.message.Sha256;
import io.github.amqpcontract.dlq.letter.LetterGroups;
import java.util.HexFormat;
import java.util.List;

/**
 * Letters that failed alike, with the id that the page's address knows them by.
 *
 * @param queue the queue that they are listed under
 */
record IndexedGroup(String id, String queue, LetterGroups.Group alike) {
    /** The id depends only on what the letters have in common, so it is the same after each reading. */
    static IndexedGroup of(String queue, LetterGroups.Group alike) {
        byte[] key =
                ConsoleJson.text(List.of(queue, alike.kind(), alike.pattern())).getBytes(UTF_8);
        return new IndexedGroup(HexFormat.of().formatHex(Sha256.start().digest(key), 0, 8), queue, alike);
    }
}
