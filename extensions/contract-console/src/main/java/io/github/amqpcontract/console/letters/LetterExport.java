package io.github.amqpcontract.console.letters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.console.message.ConsoleJson;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;

/** Writes letters as JSON, one on each line, each with its body byte for byte. */
public final class LetterExport {
    private LetterExport() {}

    public static void write(List<IndexedLetter> letters, OutputStream out) throws IOException {
        for (IndexedLetter letter : letters) {
            ObjectNode line = ConsoleJson.MAPPER.valueToTree(letter.stored());
            byte[] body = letter.body();
            try {
                line.put(
                        "bodyText",
                        UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString());
            } catch (CharacterCodingException notText) {
                line.put("bodyBase64", body);
            }
            out.write(ConsoleJson.MAPPER.writeValueAsBytes(line));
            out.write('\n');
        }
    }
}
