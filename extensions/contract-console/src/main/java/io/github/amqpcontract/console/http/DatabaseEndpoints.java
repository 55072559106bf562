package io.github.amqpcontract.console.http;

import io.github.amqpcontract.console.database.DatabaseMonitor;

/** What the pages of the outbox and the workflows ask for. */
public final class DatabaseEndpoints {
    private DatabaseEndpoints() {}

    public static void addTo(ApiRoutes routes, DatabaseMonitor database) {
        routes.get("outbox", request -> database.outbox());
        routes.get("workflows", request -> database.states());
        routes.get("workflows/oldest", request -> database.oldest(request.text("workflow"), request.text("state")));
    }
}
