package io.github.amqpcontract.springchecks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.databases.ChosenDatabase;
import io.github.amqpcontract.spring.ContractHandler;
import io.github.amqpcontract.spring.HandlerTransactions;
import io.github.amqpcontract.spring.TransactionalInbox;
import io.github.amqpcontract.spring.TransactionalOffsetStore;
import io.github.amqpcontract.spring.TransactionalOutbox;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Handles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** Handlers in Spring's own transaction, on Hibernate. */
@AmqpTest
class JpaTransactionsTest {
    public record Sale(@MessageId String id) {}

    private static final Exchange SALES = Exchange.topic("sales");
    private static final Event<Sale> SOLD = Event.of(SALES, "sold", Sale.class);
    private static final Subscription<Sale> BILL = SOLD.consumedBy(Queue.classic("billing")
            .retry(Retry.immediateRequeue().maxRetries(1))
            .deadLetterQueue());
    private static final Command<Sale> MAIL =
            Command.of(SALES, "mail", Queue.classic("mail").deadLetterQueue(), Sale.class);
    private static final Command<Sale> LOG = Command.of(
            SALES, "log", Queue.stream("log").retry(Retry.immediateRequeue()).deadLetterQueue(), Sale.class);

    private static final String NEW_ID = ChosenDatabase.isMySql() ? "UUID_TO_BIN(UUID())" : "gen_random_uuid()";

    private final String database = SpringApplications.DATABASE.newUrl();
    private final List<Integer> attempts = new CopyOnWriteArrayList<>();
    private final List<ConfigurableApplicationContext> running = new ArrayList<>();
    private TestBroker broker;
    private ApplicationContext beans;

    @BeforeEach
    void take(TestBroker broker) {
        this.broker = broker;
    }

    @AfterEach
    void stop() {
        running.forEach(ConfigurableApplicationContext::close);
    }

    @Test
    void repositoryTemplateOutboxAndRecordCommitTogetherAndOnce() {
        start(() -> ContractHandler.handle(BILL, inbox().once(delivery -> {
            save(delivery);
            jdbc().update("INSERT INTO invoice (id, order_id) VALUES (" + NEW_ID + ", 'by template')");
            beans.getBean(TransactionalOutbox.class)
                    .add(MAIL, delivery.payload())
                    .getOrThrow();
            invoices().flush();
            return delivery.attempt() == 1 ? Handler.retry("not yet") : Result.ok();
        })));

        broker.publish(SOLD, new Sale("A"));
        broker.awaitIdle(BILL);
        broker.publish(SOLD, new Sale("A"));
        broker.awaitIdle(BILL);

        assertThat(attempts).containsExactly(1, 2);
        assertThat(billed()).containsExactlyInAnyOrder("A", "by template");
        assertThat(jdbc().queryForObject("SELECT count(*) FROM amqp_outbox", Long.class))
                .isOne();
        broker.awaitDepth("mail", 1);
    }

    @Test
    void handlersRunAtOnceOnOneConnectionEachWithAllButOneOfThePool() {
        CountDownLatch together = new CountDownLatch(9);
        start(() -> ContractHandler.handle(BILL, inbox().once(delivery -> {
            together.countDown();
            together.await();
            save(delivery);
            invoices().flush();
            return Result.ok();
        })));

        IntStream.range(0, 30).forEach(n -> broker.publish(SOLD, new Sale("S" + n)));
        broker.awaitIdle(BILL);

        assertThat(billed()).hasSize(30).doesNotHaveDuplicates();
        assertThat(attempts).containsOnly(1);
    }

    @Test
    void withNoInboxAnyResultButOkRollsBack() {
        start(() -> ContractHandler.handle(BILL, transactions().around(delivery -> {
            save(delivery);
            return switch (delivery.payload().id()) {
                case "retry" -> Handler.retry("later");
                case "reject" -> Handler.reject("never");
                case "defect" -> Result.defect(new IllegalStateException());
                case "throw" -> throw new IOException();
                default -> Result.ok();
            };
        })));

        Stream.of("retry", "reject", "defect", "throw", "ok", "ok").forEach(id -> broker.publish(SOLD, new Sale(id)));
        broker.awaitDeadLetters(BILL, 4);
        broker.awaitIdle(BILL);

        assertThat(billed()).containsExactly("ok", "ok");
    }

    @Test
    void aFailureAtFlushOrOneThatWasSwallowedIsAFailedAttempt() {
        start(() -> ContractHandler.handle(BILL, transactions().around(delivery -> {
            save(delivery);
            if (delivery.payload().id().equals("swallowed")) {
                invoices().flush();
                if (ChosenDatabase.isMySql()) {
                    jdbc().execute("ROLLBACK"); // as a deadlock does
                } else {
                    assertThatThrownBy(() -> jdbc().execute("SELECT 1 / 0")).isInstanceOf(DataAccessException.class);
                }
            }
            return Result.ok();
        })));

        broker.publish(SOLD, new Sale("longer than the column allows"));
        assertThat(broker.awaitDeadLetter(BILL).reason()).contains("did not commit");
        broker.publish(SOLD, new Sale("swallowed"));
        assertThat(broker.awaitDeadLetter(BILL).reason()).contains("rolled back");

        assertThat(attempts).containsExactly(1, 2, 1, 2);
        assertThat(billed()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void transientAndConnectionFailuresUseNoAttempt(boolean withInbox) {
        Iterator<Runnable> failures = List.<Runnable>of(
                        () -> {
                            throw new TransientDataAccessResourceException("busy");
                        },
                        () -> {
                            throw new IllegalStateException(new CannotAcquireLockException("locked"));
                        },
                        () -> {
                            throw new CannotGetJdbcConnectionException("away");
                        },
                        () -> jdbc().execute(SpringApplications.END_OWN_SESSION),
                        () -> {})
                .iterator();
        Handler<Sale> handler = delivery -> {
            save(delivery);
            failures.next().run();
            return Result.ok();
        };
        start(() -> ContractHandler.handle(
                BILL, withInbox ? inbox().once(handler) : transactions().around(handler)));

        broker.publish(SOLD, new Sale("A"));
        broker.awaitIdle(BILL);

        assertThat(attempts).containsExactly(1, 1, 1, 1, 1);
        assertThat(billed()).containsExactly("A");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEntityThatFailsAtTheFlushCostsNoOtherMessageOfItsBatch(boolean withInbox) {
        BatchHandler<Sale> handler = deliveries -> {
            deliveries.forEach(this::save);
            return Result.ok();
        };
        broker.declare(Contract.of(BILL));
        Stream.of("A", "B", "longer than the column allows", "C").forEach(id -> broker.publish(SOLD, new Sale(id)));

        start(() -> ContractHandler.handleBatch(
                BILL, withInbox ? inbox().onceInBatch(handler) : transactions().aroundBatch(handler)));

        assertThat(broker.awaitDeadLetter(BILL).reason()).contains("did not commit");
        broker.awaitIdle(BILL);
        assertThat(billed()).containsExactlyInAnyOrder("A", "B", "C");
    }

    @Test
    void aScheduledMessageIsAddedAndCancelledInTheHandlersTransaction() {
        start(() -> ContractHandler.handle(BILL, transactions().around(delivery -> {
            TransactionalOutbox outbox = beans.getBean(TransactionalOutbox.class);
            outbox.add(MAIL.message(delivery.payload()).delay(Duration.ofDays(30)))
                    .getOrThrow();
            var unused = outbox.cancel(MAIL, "A").getOrThrow();
            return Result.ok();
        })));

        Stream.of("A", "B").forEach(id -> broker.publish(SOLD, new Sale(id)));
        broker.awaitIdle(BILL);

        assertThat(jdbc().queryForList("SELECT message_id FROM amqp_outbox_scheduled", String.class))
                .containsExactly("B");
    }

    @Test
    void aValuePastOneOfTheDatabasesLimitsIsNoOutage() {
        start(() -> ContractHandler.handle(BILL, inbox().once(delivery -> {
            jdbc().execute(
                            ChosenDatabase.isMySql()
                                    ? "CREATE TEMPORARY TABLE wide (a varchar(16000), b varchar(16000))"
                                    : "SELECT repeat('x', 2000000000)");
            return Result.ok();
        })));

        broker.publish(SOLD, new Sale("A"));

        assertThat(broker.awaitDeadLetter(BILL).reason())
                .contains(ChosenDatabase.isMySql() ? "TABLE wide" : "too large");
    }

    @Test
    void aStreamsOffsetCommitsWithTheRepository() {
        Supplier<ContractHandler> reader =
                () -> beans.getBean(TransactionalOffsetStore.class).handle("billing", LOG, delivery -> {
                    save(delivery);
                    return delivery.attempt() == 1 ? Handler.retry("not yet") : Result.ok();
                });
        start(reader);
        broker.publish(LOG, new Sale("A"));
        await().until(() -> billed().size() == 1);
        stop();

        start(reader);
        broker.publish(LOG, new Sale("B"));

        await().until(() -> billed().contains("B"));
        assertThat(billed()).containsExactlyInAnyOrder("A", "B");
    }

    public static final class Sales {
        public static final Subscription<Sale> BILL = JpaTransactionsTest.BILL;

        private Sales() {}
    }

    @Handles(Sales.class)
    static class TransactionalBilling {
        @Autowired
        InvoiceRepository invoices;

        @Transactional
        public Result<Void, HandlerError> bill(Delivery<Sale> delivery) throws IOException {
            String id = delivery.payload().id();
            note(id);
            if (id.equals("checked")) {
                throw new IOException("Spring would commit after this");
            }
            return delivery.attempt() == 1 ? Handler.retry("not yet") : Result.ok();
        }

        @Transactional
        public Result<Void, HandlerError> note(String id) {
            invoices.save(new Invoice(id));
            return Handler.reject("no handler's result");
        }
    }

    @Test
    void aTransactionalMethodOfAHandlesBeanRollsBackUnlessOkAndOtherMethodsKeepSpringsRules() {
        running.add(SpringApplications.on(broker, TransactionalBilling.class)
                .initializers((ApplicationContextInitializer<GenericApplicationContext>)
                        context -> context.registerBean(Contract.class, () -> Contract.of(BILL)))
                .properties("spring.datasource.url=" + database)
                .run());
        beans = running.get(0);

        broker.publish(SOLD, new Sale("checked"));
        broker.publish(SOLD, new Sale("A"));
        broker.awaitDeadLetter(BILL);
        broker.awaitIdle(BILL);
        var unused = beans.getBean(TransactionalBilling.class).note("direct");

        assertThat(billed()).containsExactlyInAnyOrder("A", "direct");
    }

    private void start(Supplier<ContractHandler> handler, String... properties) {
        ApplicationContextInitializer<GenericApplicationContext> ours = context -> {
            beans = context;
            context.registerBean(Contract.class, () -> Contract.of(BILL, MAIL, LOG));
            context.registerBean(ContractHandler.class, handler);
        };
        running.add(SpringApplications.on(broker)
                .initializers(ours)
                .properties("spring.datasource.url=" + database, "amqp-contract.worker.partial=true")
                .properties(properties)
                .run());
    }

    private void save(Delivery<Sale> delivery) {
        attempts.add(delivery.attempt());
        invoices().save(new Invoice(delivery.payload().id()));
    }

    private List<String> billed() {
        return jdbc().queryForList("SELECT order_id FROM invoice", String.class);
    }

    private TransactionalInbox inbox() {
        return beans.getBean(TransactionalInbox.class);
    }

    private HandlerTransactions transactions() {
        return beans.getBean(HandlerTransactions.class);
    }

    private InvoiceRepository invoices() {
        return beans.getBean(InvoiceRepository.class);
    }

    private JdbcTemplate jdbc() {
        return beans.getBean(JdbcTemplate.class);
    }
}
