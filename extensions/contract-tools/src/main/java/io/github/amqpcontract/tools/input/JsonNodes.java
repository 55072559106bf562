package io.github.amqpcontract.tools.input;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Streams over JSON nodes, which Jackson itself has only from 2.19. */
public final class JsonNodes {
    private JsonNodes() {}

    /** An array's items, or an object's values. */
    public static Stream<JsonNode> values(JsonNode node) {
        return StreamSupport.stream(node.spliterator(), false);
    }
}
