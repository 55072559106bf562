package io.github.amqpcontract.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OutboxMetricsTest extends MeteredTest {
    private static final String PENDING = "amqp_contract_outbox_pending";
    private static final String OLDEST = "amqp_contract_outbox_oldest_age_seconds";
    private static final String READING_AGE = "amqp_contract_outbox_reading_age_seconds";
    private static final Duration OFTEN = Duration.ofMillis(10);

    @AutoClose
    private final WatchedDatabase database = new WatchedDatabase();

    private final Outbox outbox = Outbox.of(database);

    OutboxMetricsTest() throws SQLException {}

    @Test
    void theBacklogRisesAndFallsAndDispatchedRowsAreCountedUnderTheirRoute() throws SQLException {
        try (var backlog = OutboxMetrics.of(outbox, OFTEN)) {
            for (int i = 0; i < 3; i++) {
                database.addOrder(outbox);
            }
            database.execute("UPDATE amqp_outbox SET status = 'parked', created_at = created_at - INTERVAL '1' HOUR"
                    + " WHERE id = (SELECT MIN(id) FROM amqp_outbox)");
            backlog.bindTo(registry);

            awaitValue(2, PENDING);
            assertThat(value("amqp_contract_outbox_parked")).isEqualTo(1);
            assertThat(value(OLDEST)).isBetween(3_600.0, 3_660.0);

            outbox.releaseAll().getOrThrow();
            try (OutboxDispatcher dispatcher =
                    outbox.dispatcher(client()).start().getOrThrow()) {
                metrics.observeDispatcher(dispatcher::health);
                awaitValue(0, OLDEST);
                assertThat(value(PENDING)).isZero();
                assertThat(value("amqp_contract_publishes_total", "route=MeteredShop.PLACED", "outcome=confirmed"))
                        .isEqualTo(3);
                assertThat(value("amqp_contract_state", "role=dispatcher", "state=running"))
                        .isEqualTo(1);
            }
        }
    }

    @Test
    void scrapesAndASecondRegistryAskTheDatabaseNothing() {
        try (var backlog = OutboxMetrics.of(outbox, Duration.ofDays(1))) {
            backlog.bindTo(registry);
            backlog.bindTo(new SimpleMeterRegistry());
            awaitValue(0, PENDING);

            for (int i = 0; i < 100; i++) {
                assertThat(value(PENDING)).isZero();
            }

            assertThat(database.borrowed).hasValue(1);
        }
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aDatabaseThatHangsHoldsUpOneReadingAndNoScrape() {
        database.answering = new CompletableFuture<>();
        try (var backlog = OutboxMetrics.of(outbox, OFTEN)) {
            backlog.bindTo(registry);

            await().until(() -> database.borrowed.get() > 0 && value(READING_AGE) > 0.2);
            assertThat(value(PENDING)).isNaN();
            assertThat(database.borrowed).hasValue(1);

            database.answering.complete(null);
            awaitValue(0, PENDING);
        }
    }

    @Test
    void whileReadingsFailTheLastValuesStayAndGrowOld() throws SQLException {
        try (var backlog = OutboxMetrics.of(outbox, OFTEN)) {
            database.addOrder(outbox);
            backlog.bindTo(registry);
            awaitValue(1, PENDING);

            database.execute("ALTER TABLE amqp_outbox RENAME TO elsewhere");
            await().until(() -> value(READING_AGE) > 0.3);
            assertThat(value(PENDING)).isEqualTo(1);

            database.execute("ALTER TABLE elsewhere RENAME TO amqp_outbox");
            database.addOrder(outbox);
            awaitValue(2, PENDING);
        }
    }

    @Test
    void nothingIsReadForMetersThatAreDeniedOrClosed() {
        var denying = new SimpleMeterRegistry();
        denying.config().meterFilter(MeterFilter.denyNameStartsWith("amqp.contract.outbox"));
        var closed = OutboxMetrics.of(outbox, OFTEN);
        closed.close();

        try (var denied = OutboxMetrics.of(outbox, OFTEN)) {
            denied.bindTo(denying);
            closed.bindTo(registry);

            await().until(() -> value(READING_AGE) > 0.3);
            assertThat(database.borrowed).hasValue(0);
        }
    }
}
