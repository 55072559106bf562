package io.github.amqpcontract.otel;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class OutboxTraceTest extends TelemetryTest {
    @Test
    void aTraceAndItsBaggageSurviveTheTableTwice() throws SQLException {
        var dataSource = new JdbcDataSource();
        dataSource.setURL("jdbc:h2:mem:" + UUID.randomUUID());
        Outbox outbox = Outbox.of(dataSource).headers(telemetry.contextHeaders());
        var tenant = new AtomicReference<String>();

        try (Connection connection = dataSource.getConnection()) {
            JdbcSchema.migrate(dataSource).getOrThrow();
            broker.start(worker().handle(TracedShop.BILL, Inbox.of(dataSource).once((delivery, transaction) -> {
                        outbox.add(transaction, TracedShop.SHIP, new TracedShop.Ship("A-1"))
                                .getOrThrow();
                        return Result.ok();
                    }))
                    .handle(TracedShop.SHIP, delivery -> {
                        tenant.set(Baggage.current().getEntryValue("tenant"));
                        return Result.ok();
                    }));
            Span request = startSpan("request");
            Baggage baggage = Baggage.builder().put("tenant", "acme").build();
            connection.setAutoCommit(false);
            try (var unused = Context.root().with(request).with(baggage).makeCurrent()) {
                outbox.add(connection, TracedShop.PLACED, TracedShop.ORDER).getOrThrow();
            }
            connection.commit();
            request.end();

            try (var unused = outbox.dispatcher(client).start().getOrThrow()) {
                SpanData billing = span("process orders:order.{region}.placed:billing");
                assertChild(billing, span("request"));
                assertChild(span("process orders:order.ship:shipping"), billing);
                assertThat(tenant).hasValue("acme");
            }
        }
    }
}
