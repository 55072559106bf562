package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.tools.document.Manifest.RouteEntry;

/** All that the broker knows a route by. */
public record ExportedAddress(String exchange, String pattern) {
    public static ExportedAddress of(RouteEntry route) {
        return new ExportedAddress(route.exchange(), route.pattern());
    }

    /** Whether messages go straight to a queue, through the default exchange. */
    boolean isQueue() {
        return exchange.isEmpty();
    }

    @Override
    public String toString() {
        return isQueue() ? "queue \"" + pattern + "\"" : "\"" + pattern + "\" on exchange \"" + exchange + "\"";
    }
}
