package io.github.amqpcontract.jdbc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.Fault;
import io.github.amqpcontract.testkit.TestBroker;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Failing rows, outages, and dispatchers that stop half-way. */
@AmqpTest
class DispatcherFaultsTest extends DatabaseTest {
    @Test
    void marksARowOnlyAfterItsConfirmAndRepeatsItUnderOneId(TestBroker broker) throws Exception {
        start(eager(broker.connect(Client.builder(Bank.CONTRACT).publishTimeout(ofMillis(200))))
                .parkAfter(1));
        post(Bank.POSTED, "warm", 1, 1);
        awaitBacklog(0, 0);
        try (var withheld = broker.faults().withholdConfirms()) {
            post(Bank.POSTED, "a", 1, 2);

            eventually(() -> assertThat(broker.depth("ledger")).isGreaterThan(3));
            awaitBacklog(2, 0);
            assertThat(arrived(broker)).containsOnly("warm1", "a1");
        }

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).contains("a2");
    }

    @Test
    void parksAFailingRowWithItsReasonAndHoldsUpOnlyItsKey(TestBroker broker) throws Exception {
        post(Bank.POSTED, "a", 1, 1);
        post(Bank.STRAY, "a", 2, 2);
        post(Bank.POSTED, "a", 3, 60);
        start(eager(broker.client(Bank.CONTRACT)).parkAfter(3).batchSize(10));

        awaitBacklog(58, 1);
        post(Bank.POSTED, "b", 1, 2);
        awaitBacklog(58, 1);

        assertThat(arrived(broker)).containsExactly("a1", "b1", "b2");
        OutboxRow parked = outbox.parked(10).getOrThrow().get(0);
        assertThat(parked.messageId()).isEqualTo("a2");
        assertThat(parked.failures()).isEqualTo(3);
        assertThat(parked.lastError().orElseThrow()).contains("UNROUTABLE", "stray");
        assertThat(outbox.backlog().getOrThrow().oldest().orElseThrow().isParked())
                .isTrue();

        broker.channel().queueBind("ledger", "bank", "stray");
        assertThat(outbox.release(parked.id()).getOrThrow()).isTrue();

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).isEqualTo(ids("a", 2, 60));
    }

    @Test
    void manyBlockedKeysDoNotHideTheOneAfterThem(TestBroker broker) throws Exception {
        for (String key : ids("a", 1, 12)) {
            post(Bank.STRAY, key, 1, 1);
            post(Bank.POSTED, key, 2, 2);
        }
        start(eager(broker.client(Bank.CONTRACT)).parkAfter(1).batchSize(4));
        awaitBacklog(12, 12);

        post(Bank.POSTED, "z", 1, 1);
        awaitBacklog(12, 12);
        assertThat(arrived(broker)).containsExactly("z1");

        assertThat(outbox.discard(outbox.parked(1).getOrThrow().get(0).id()).getOrThrow())
                .isTrue();
        awaitBacklog(11, 11);
        assertThat(arrived(broker)).containsExactly("a12");

        broker.channel().queueBind("ledger", "bank", "stray");
        assertThat(outbox.releaseAll().getOrThrow()).isEqualTo(11);
        awaitBacklog(0, 0);
    }

    @Test
    void aFailingRowWaitsOutItsBackoff(TestBroker broker) throws Exception {
        post(Bank.STRAY, "a", 1, 1);
        post(Bank.POSTED, "a", 2, 2);
        start(eager(broker.client(Bank.CONTRACT)).backoff(Duration.ofHours(1), Duration.ofHours(1)));
        eventually(() -> assertThat(oldest().failures()).isEqualTo(1));

        post(Bank.POSTED, "b", 1, 1);
        awaitBacklog(2, 0);

        assertThat(oldest().failures()).isEqualTo(1);
        assertThat(arrived(broker)).containsExactly("b1");
    }

    @Test
    void rowsForAMissingExchangeAreParkedEvenWhenTheyFailTogether(TestBroker broker) throws Exception {
        commit(connection -> {
            for (int i = 0; i < 5; i++) {
                outbox.add(connection, Encoded.builder("missing", "k").build()).getOrThrow();
            }
        });
        post(Bank.POSTED, "a", 1, 3);

        start(eager(broker.client(Bank.CONTRACT))
                .backoff(ofMillis(1), ofMillis(1))
                .pollInterval(ofMillis(50))
                .parkAfter(2));

        awaitBacklog(0, 5);
        assertThat(oldest().lastError().orElseThrow()).contains("REFUSED", "missing");
        assertThat(arrived(broker)).isEqualTo(ids("a", 1, 3));
    }

    @Test
    void aFullQueueParksNothingAndLetsNoLaterMessageOvertake(TestBroker broker) throws Exception {
        Client client = broker.client(Bank.CONTRACT);
        broker.channel()
                .queueDeclare("narrow", true, false, false, Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        broker.channel().queueBind("narrow", "bank", "stray");
        post(Bank.STRAY, "a", 1, 2);
        post(Bank.POSTED, "a", 3, 3);
        start(eager(client).parkAfter(1));

        eventually(() -> assertThat(oldest().failures()).isGreaterThan(3));
        assertThat(oldest().lastError().orElseThrow()).contains("NACKED");
        assertThat(arrived(broker)).isEmpty();

        assertThat(broker.take("narrow", 2))
                .map(message -> message.messageId().orElseThrow())
                .containsExactly("a1", "a2");
        awaitBacklog(0, 0);
        assertThat(arrived(broker)).containsExactly("a3");
    }

    @Test
    void aBrokerOutageParksNothing(TestBroker broker) throws Exception {
        OutboxDispatcher dispatcher = start(eager(broker.client(Bank.CONTRACT)).parkAfter(1));
        post(Bank.POSTED, "a", 1, 1);
        awaitBacklog(0, 0);
        Fault withheld = broker.faults().withholdConfirms();
        post(Bank.POSTED, "a", 2, 5);
        broker.awaitDepth("ledger", 2);

        try (var outage = broker.faults().refuseConnections()) {
            withheld.close();
            eventually(() -> assertThat(oldest().lastError().orElse("")).contains("CONNECTION_LOST"));
            eventually(() -> assertThat(dispatcher.health().state()).isSameAs(Health.State.RECOVERING));
            awaitBacklog(4, 0);
        }

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).containsExactly("a1", "a2", "a2", "a3", "a4", "a5");
    }

    @Test
    void anUnansweredRowHoldsUpOnlyItsKeyAndKeepsItsLease(TestBroker broker) throws Exception {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        Client client = broker.connect(Client.builder(Bank.CONTRACT)
                .publishTimeout(ofMinutes(5))
                .interceptPublish((message, next) -> message.messageId().equals("a1")
                        ? answer.thenCompose(now -> next.apply(message))
                        : next.apply(message)));
        post(Bank.POSTED, "a", 1, 2);
        post(Bank.POSTED, "b", 1, 40);
        start(eager(client).batchSize(4).lease(ofMillis(300)));

        awaitBacklog(2, 0);
        String lease = "SELECT due_at FROM amqp_outbox WHERE message_id = 'a1'";
        List<String> before = column(lease);
        eventually(() -> assertThat(column(lease)).isNotEqualTo(before));
        answer.complete(null);

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).hasSize(42).endsWith("a1", "a2");
    }

    @Test
    void anotherDispatcherTakesOverFromOneThatFrozeMidBatch(TestBroker broker) throws Exception {
        CompletableFuture<Void> frozen = new CompletableFuture<>();
        CompletableFuture<Void> thaw = new CompletableFuture<>();
        post(Bank.POSTED, "a", 1, 5);
        OutboxDispatcher first =
                start(eager(broker.connect(Client.builder(Bank.CONTRACT).interceptPublish((message, next) -> {
                            if (message.messageId().equals("a3")) {
                                frozen.complete(null);
                                thaw.join();
                                throw new IllegalStateException("a late failure");
                            }
                            return next.apply(message);
                        })))
                        .lease(ofMillis(500))
                        .parkAfter(1));
        closeAfter(() -> thaw.complete(null));
        frozen.get();

        start(eager(broker.client(Bank.CONTRACT)));
        awaitBacklog(0, 0);
        thaw.complete(null);
        first.close();

        assertThat(arrived(broker)).containsExactly("a1", "a2", "a1", "a2", "a3", "a4", "a5");
        assertThat(column("SELECT status FROM amqp_outbox")).containsOnly("sent");
    }

    @Test
    void aDispatcherFrozenInsideItsTransactionHoldsUpNoOtherKey(TestBroker broker) throws Exception {
        CompletableFuture<Void> frozen = new CompletableFuture<>();
        CompletableFuture<Void> thaw = new CompletableFuture<>();
        Client client = broker.client(Bank.CONTRACT);
        post(Bank.POSTED, "a", 1, 2);
        OutboxDispatcher stuck = start(Outbox.of(beforeEachCommit(() -> {
                    if (Thread.currentThread().getName().equals("amqp-outbox-dispatcher")) {
                        frozen.complete(null);
                        thaw.join();
                    }
                }))
                .dispatcher(client)
                .lease(ofMillis(500)));
        closeAfter(() -> thaw.complete(null));
        frozen.get();

        start(eager(client));
        post(Bank.POSTED, "b", 1, 1);

        // A server ends the frozen session. H2 lives in the process that froze, so it has no such means.
        awaitBacklog(engine instanceof H2TestDatabase ? 2 : 0, 0);
        if (engine instanceof PostgresTestDatabase) { // It takes 5 s, and does not depend on the database.
            eventually(() -> assertThat(stuck.health().toString()).contains("RECOVERING", "for the database"));
        }
        thaw.complete(null);
        awaitBacklog(0, 0);
        assertThat(arrived(broker).stream().distinct()).contains("b1").containsSubsequence("a1", "a2");
    }

    @Test
    void closingHandsUnconfirmedRowsBackAtOnce(TestBroker broker) throws Exception {
        CompletableFuture<Void> reached = new CompletableFuture<>();
        post(Bank.POSTED, "a", 1, 3);
        OutboxDispatcher first = start(eager(broker.connect(Client.builder(Bank.CONTRACT)
                        .interceptPublish((message, next) -> message.messageId().equals("a2") && reached.complete(null)
                                ? new CompletableFuture<>()
                                : next.apply(message))))
                .lease(Duration.ofHours(1)));
        reached.get();

        first.close();
        start(eager(broker.client(Bank.CONTRACT)));

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).isEqualTo(ids("a", 1, 3));
    }

    @Test
    void outlastsADatabaseOutageAndMarksWhatWasConfirmedMeanwhile(TestBroker broker) throws Exception {
        CompletableFuture<Void> reached = new CompletableFuture<>();
        CompletableFuture<Void> answer = new CompletableFuture<>();
        post(Bank.POSTED, "a", 1, 1);
        OutboxDispatcher dispatcher =
                start(eager(broker.connect(Client.builder(Bank.CONTRACT).interceptPublish((message, next) -> {
                            reached.complete(null);
                            return answer.thenCompose(now -> next.apply(message));
                        })))
                        .parkAfter(1));
        reached.get();

        try (var outage = engine.outage(database)) {
            answer.complete(null);
            broker.awaitDepth("ledger", 1);
            eventually(() -> assertThat(dispatcher.health().state()).isSameAs(Health.State.RECOVERING));
        }

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).containsExactly("a1");
        eventually(() -> assertThat(dispatcher.health().state()).isSameAs(Health.State.RUNNING));
    }

    @Test
    void anExchangeThatIsAlwaysRefusedShowsInHealthAndHoldsUpNoOtherRow(TestBroker broker) throws Exception {
        commit(connection ->
                outbox.add(connection, Encoded.builder("missing", "k").build()).getOrThrow());
        List<Health.State> states = new CopyOnWriteArrayList<>();
        Client client = broker.connect(Client.builder(Bank.CONTRACT).onHealth(health -> states.add(health.state())));
        OutboxDispatcher dispatcher = start(eager(client).parkAfter(Integer.MAX_VALUE));
        eventually(() -> assertThat(dispatcher.health().cause().orElse("")).contains("keeps refusing", "missing"));

        post(Bank.POSTED, "a", 1, 2);

        awaitBacklog(1, 0);
        assertThat(arrived(broker)).containsExactly("a1", "a2");
        eventually(() -> assertThat(states)
                .as("the rows did not wait for the client to forget the refusals")
                .containsExactly(Health.State.RUNNING, Health.State.RECOVERING));
    }

    @Test
    void goesOnAfterErrorsAndInterruptsOnItsThreadAndParksNothingForThem(TestBroker broker) throws Exception {
        Queue<Error> inDatabase = new ConcurrentLinkedQueue<>(
                List.of(new NoClassDefFoundError("a driver's class"), new StackOverflowError()));
        Queue<Runnable> inClient = new ConcurrentLinkedQueue<>(List.<Runnable>of(
                () -> {
                    throw new OutOfMemoryError("unable to create native thread");
                },
                () -> Thread.currentThread().interrupt()));
        Client client = broker.connect(Client.builder(Bank.CONTRACT).interceptPublish((message, next) -> {
            Optional.ofNullable(inClient.poll()).ifPresent(Runnable::run);
            return next.apply(message);
        }));
        post(Bank.POSTED, "a", 1, 2);

        OutboxDispatcher dispatcher = start(Outbox.of(beforeEachCommit(() -> {
                    if (Thread.currentThread().getName().equals("amqp-outbox-dispatcher") && !inDatabase.isEmpty()) {
                        throw inDatabase.remove();
                    }
                }))
                .dispatcher(client)
                .backoff(ofMillis(1), ofMillis(1))
                .parkAfter(1));

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).containsExactly("a1", "a2");
        assertThat(inDatabase).isEmpty();
        assertThat(inClient).isEmpty();
        eventually(() -> assertThat(dispatcher.health().state()).isSameAs(Health.State.RUNNING));
    }

    @Test
    void saysThatItsClientIsClosed(TestBroker broker) {
        Client client = broker.client(Bank.CONTRACT);
        OutboxDispatcher dispatcher = start(eager(client));

        client.close();

        assertThat(dispatcher.health()).hasToString("CLOSED: its client is closed, so it can publish nothing");
    }

    private OutboxRow oldest() {
        return outbox.backlog().getOrThrow().oldest().orElseThrow();
    }

    private DataSource beforeEachCommit(Runnable action) {
        ClassLoader loader = getClass().getClassLoader();
        return (DataSource) Proxy.newProxyInstance(
                loader, new Class<?>[] {DataSource.class}, (source, getConnection, none) -> {
                    Connection real = database.getConnection();
                    return Proxy.newProxyInstance(
                            loader, new Class<?>[] {Connection.class}, (connection, method, arguments) -> {
                                if (method.getName().equals("commit")) {
                                    action.run();
                                }
                                try {
                                    return method.invoke(real, arguments);
                                } catch (InvocationTargetException thrown) {
                                    throw thrown.getCause();
                                }
                            });
                });
    }
}
