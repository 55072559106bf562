package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.BitSet;

/** The field names of a whole body, as a few bits for each, so that a body of a million names takes little memory. */
public final class FieldNameIndex {
    private final BitSet hashes = new BitSet();
    private final int mask;

    /** Reads the parser to its end. */
    public FieldNameIndex(JsonParser body, int bodyBytes) {
        mask = Integer.highestOneBit(Math.max(1 << 10, Math.min(bodyBytes, 1 << 20))) * 8 - 1;
        try (body) {
            for (JsonToken token = body.nextToken(); token != null; token = body.nextToken()) {
                if (token == JsonToken.FIELD_NAME) {
                    hashes.set(bit(body.currentName()));
                }
            }
        } catch (IOException malformed) {
            // Decoding will stop at the same place, and say why.
        }
    }

    public boolean mayHave(String name) {
        return hashes.get(bit(name));
    }

    private int bit(String name) {
        int hash = name.hashCode() * 0x9E3779B9;
        return (hash ^ (hash >>> 16)) & mask;
    }
}
