package io.github.amqpcontract.jdbc.outbox;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.jdbc.sql.SchemaVersion;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.routing.RouteAddress;
import io.github.amqpcontract.wire.DelayHeaders;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Reads what an outbox holds for one route. */
public final class UnsentPayloads {
    private UnsentPayloads() {}

    /** It throws if a row cannot be read, or breaks the route's schema. */
    public static <T> List<T> of(SqlSession sql, Route<T> route) throws SQLException {
        RouteAddress address = RouteAddress.of(route);
        List<Encoded> messages = new ArrayList<>(read(sql, "amqp_outbox WHERE status <> 'sent' ORDER BY id"));
        if (SchemaVersion.read(sql) >= SchemaVersion.SCHEDULING) {
            messages.addAll(read(sql, "amqp_outbox_scheduled ORDER BY due_at, id"));
        }
        return messages.stream()
                .map(DelayHeaders::asIfUndelayed)
                .filter(address::matches)
                .map(message -> route.schema().decode(message).getOrThrow())
                .toList();
    }

    private static List<Encoded> read(SqlSession sql, String from) throws SQLException {
        return sql.query(
                "SELECT " + MessageRow.COLUMNS + " FROM " + from,
                row -> StoredEnvelope.read(
                        sql.dialect().text(row, "envelope"), ClaimedRow.plainColumns(sql.dialect(), row)));
    }
}
