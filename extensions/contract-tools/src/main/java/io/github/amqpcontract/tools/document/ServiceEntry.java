package io.github.amqpcontract.tools.document;

import java.util.List;

/**
 * The service whose deploy a document records. It stands in the manifest only of such a document.
 *
 * @param publishes the ids of the routes that it publishes or calls
 */
public record ServiceEntry(String name, List<String> publishes, List<Handled> handles) {
    static final String KEY = "service";

    /** A route whose messages the service takes from this queue. */
    public record Handled(String route, String queue) {}
}
