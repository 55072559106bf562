package io.github.amqpcontract.springchecks;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.databases.ChosenDatabase;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.spring.ContractHandler;
import io.github.amqpcontract.spring.Once;
import io.github.amqpcontract.spring.TransactionalInbox;
import io.github.amqpcontract.spring.TransactionalOutbox;
import io.github.amqpcontract.spring.WorkerCustomizer;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Handles;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.Worker;
import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;

/** One application with a handler for each way in which a transaction comes about. Each test says what they all do. */
class TransactionalMethodsTest {
    public record Sale(@MessageId String id) {}

    public static final class Ways {
        public static final Command<Sale> METHOD = way("method");
        public static final Command<Sale> ONCE = way("once");
        public static final Command<Sale> BOTH = way("both");
        public static final Command<Sale> BATCH = way("batch");
        public static final Command<Sale> ONCE_BATCH = way("once-batch");
        public static final Command<Sale> REFERENCE = way("reference");
        public static final Command<Sale> LAMBDA = way("lambda");
        public static final Command<Sale> SERVICE = way("service");
        public static final Command<Sale> INBOX = way("inbox");

        private Ways() {}

        private static Command<Sale> way(String name) {
            Queue queue = Queue.classic(name)
                    .retry(Retry.immediateRequeue().maxRetries(1))
                    .deadLetterQueue();
            return Command.of(Exchange.topic("sales"), name, queue, Sale.class);
        }
    }

    interface Work {
        Result<Void, HandlerError> on(Delivery<Sale> delivery) throws Exception;
    }

    @Handles(
            value = Ways.class,
            only = {"METHOD", "BOTH", "BATCH", "ONCE_BATCH"})
    static class Billing {
        @Transactional
        public Result<Void, HandlerError> method(Delivery<Sale> delivery) throws Exception {
            return work(delivery);
        }

        @Once
        @Transactional(isolation = Isolation.READ_UNCOMMITTED)
        public Result<Void, HandlerError> both(Delivery<Sale> delivery) throws Exception {
            return work(delivery);
        }

        @Transactional
        public Result<Void, HandlerError> batch(List<Delivery<Sale>> deliveries) throws Exception {
            return workOnEach(deliveries);
        }

        public ConsumeOptions<Sale> batchOptions(ConsumeOptions<Sale> options) {
            return options.batch(4, Duration.ofMillis(100));
        }

        @Once
        @Transactional
        public Result<Void, HandlerError> onceBatch(List<Delivery<Sale>> deliveries) throws Exception {
            return workOnEach(deliveries);
        }

        public ConsumeOptions<Sale> onceBatchOptions(ConsumeOptions<Sale> options) {
            return batchOptions(options);
        }
    }

    /** Spring has no reason of its own to proxy this one. */
    @Handles(value = Ways.class, only = "ONCE")
    static class PlainBilling {
        @Once
        public Result<Void, HandlerError> once(Delivery<Sale> delivery) throws Exception {
            return work(delivery);
        }
    }

    static class Ledger {
        @Transactional
        public Result<Void, HandlerError> handle(Delivery<Sale> delivery) throws Exception {
            return work(delivery);
        }

        @Transactional
        public Result<Void, HandlerError> enter(Work entry, Delivery<Sale> delivery) throws Exception {
            return entry.on(delivery);
        }

        @Transactional
        public void post(Delivery<Sale> delivery) throws Exception {
            work(delivery).getOrThrow();
        }
    }

    static class Application {
        @Bean
        Contract contract() {
            return Contract.of(Ways.class);
        }

        @Bean
        ContractHandler reference(Ledger ledger) {
            return ContractHandler.handle(Ways.REFERENCE, ledger::handle);
        }

        @Bean
        ContractHandler lambda(Ledger ledger) {
            return ContractHandler.handle(
                    Ways.LAMBDA, delivery -> ledger.enter(TransactionalMethodsTest::work, delivery));
        }

        @Bean
        ContractHandler service(Ledger ledger) {
            return ContractHandler.handle(Ways.SERVICE, delivery -> {
                ledger.post(delivery);
                return Result.ok();
            });
        }

        @Bean
        ContractHandler inbox(TransactionalInbox inbox) {
            return ContractHandler.handle(Ways.INBOX, inbox.once(TransactionalMethodsTest::work));
        }

        @Bean
        WorkerCustomizer noteSettlements() {
            return worker -> worker.onSettled(settled::add);
        }

        @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
        void beforeCommit(Runnable event) {
            event.run();
        }
    }

    private static final String TOO_LONG = "longer than the column allows";
    private static final List<Integer> attempts = new CopyOnWriteArrayList<>();
    private static final List<Settlement> settled = new CopyOnWriteArrayList<>();
    private static volatile Work script;
    private static String url;
    private static TestBroker broker;
    private static ConfigurableApplicationContext beans;
    private static JdbcTemplate jdbc;

    @BeforeAll
    static void start() {
        url = SpringApplications.DATABASE.newUrl();
        broker = TestBroker.open();
        beans = SpringApplications.on(broker, Application.class, Billing.class, PlainBilling.class, Ledger.class)
                .properties(
                        "spring.datasource.url=" + url,
                        "spring.datasource.hikari.connection-timeout=1500",
                        "spring.datasource.hikari.validation-timeout=1000",
                        "spring.jpa.properties.hibernate.id.optimizer.pooled.preferred=none",
                        "amqp-contract.outbox.dispatch=false")
                .run();
        jdbc = beans.getBean(JdbcTemplate.class);
        jdbc.execute("CREATE TABLE account (id integer PRIMARY KEY, cents integer)");
        IntStream.rangeClosed(1, 50).forEach(id -> jdbc.update("INSERT INTO account VALUES (?, 0)", id));
    }

    @AfterAll
    static void stop() {
        beans.close();
        broker.close();
    }

    @BeforeEach
    void forget() {
        Stream.of("invoice", "voucher", "amqp_inbox", "amqp_outbox")
                .forEach(table -> jdbc.execute("DELETE FROM " + table));
        attempts.clear();
        settled.clear();
        script = delivery -> Result.ok();
    }

    static Stream<Command<Sale>> withInbox() {
        return Stream.of(Ways.ONCE, Ways.BOTH, Ways.ONCE_BATCH, Ways.INBOX);
    }

    static Stream<Command<Sale>> returningResults() {
        return Stream.concat(withInbox(), Stream.of(Ways.METHOD, Ways.BATCH, Ways.REFERENCE, Ways.LAMBDA));
    }

    static Stream<Command<Sale>> every() {
        return Stream.concat(returningResults(), Stream.of(Ways.SERVICE));
    }

    @ParameterizedTest
    @MethodSource("returningResults")
    void onlyTheAttemptThatIsOkCommits(Command<Sale> way) {
        script = delivery -> delivery.attempt() == 1 ? Handler.retry("not yet") : Result.ok();

        send(way, "A");

        assertThat(attempts).containsExactly(1, 2);
        assertThat(billed()).containsExactly("A");
    }

    @ParameterizedTest
    @MethodSource("withInbox")
    void aRepeatHasNoEffect(Command<Sale> way) {
        send(way, "A");
        send(way, "A", "B");

        assertThat(attempts).hasSize(2);
        assertThat(billed()).containsExactlyInAnyOrder("A", "B");
    }

    @Test
    void onceTakesTheIsolationOfTransactional() {
        List<Integer> levels = new CopyOnWriteArrayList<>();
        script = delivery -> {
            levels.add(jdbc.execute((ConnectionCallback<Integer>) Connection::getTransactionIsolation));
            return Result.ok();
        };

        send(Ways.BOTH, "A");

        assertThat(levels).containsExactly(Connection.TRANSACTION_READ_UNCOMMITTED);
    }

    @Test
    void whileTheDatabaseIsStoppedMessagesWaitAndUseNoAttempt() throws Exception {
        try (var outage = SpringApplications.DATABASE.outage()) {
            every().forEach(way -> broker.publish(way, new Sale("A")));
            HikariDataSource pool = beans.getBean(HikariDataSource.class);
            // Each has had its turn once the pool has given up on a caller who came after them.
            patiently().until(() -> pool.getHikariPoolMXBean().getThreadsAwaitingConnection() > 0);
            assertThatThrownBy(pool::getConnection).isNotNull();
        }

        patiently().until(() -> settlementsOf(Settlement.Action.HANDLED) == every().count());
        assertThat(billed()).hasSize((int) every().count());
        assertThat(attempts).containsOnly(1);
    }

    @ParameterizedTest
    @MethodSource("every")
    void aConnectionThatDiesUnderTheHandlerUsesNoAttempt(Command<Sale> way) {
        script = delivery -> {
            if (attempts.size() == 1) {
                jdbc.execute(SpringApplications.END_OWN_SESSION);
            }
            return Result.ok();
        };

        send(way, "A");

        assertThat(attempts).containsExactly(1, 1);
        assertThat(billed()).containsExactly("A");
    }

    @ParameterizedTest
    @MethodSource("every")
    void nothingCommitsAfterASwallowedFailureThatEndedTheTransaction(Command<Sale> way) {
        script = delivery -> {
            jdbc.update("UPDATE account SET cents = 1 WHERE id = 1");
            if (attempts.size() == 1) {
                loseTheTransaction();
            }
            return Result.ok();
        };
        jdbc.update("UPDATE account SET cents = 0");

        send(way, "A");

        assertThat(attempts).containsExactly(1, 2);
        assertThat(billed()).containsExactly("A");
        assertThat(jdbc.queryForObject("SELECT sum(cents) FROM account", Integer.class))
                .isOne();
    }

    @ParameterizedTest
    @MethodSource("returningResults")
    void aFailureAtTheFlushFollowsTheRetryAndCostsNoOtherMessage(Command<Sale> way) {
        send(way, "A", TOO_LONG, "B");

        assertThat(broker.awaitDeadLetter(way).reason()).contains("did not commit");
        assertThat(attempts).contains(2);
        assertThat(billed()).containsExactlyInAnyOrder("A", "B");
    }

    @ParameterizedTest
    @MethodSource("every")
    void aConflictOfVersionsIsTriedAgainAtOnce(Command<Sale> way) {
        script = delivery -> {
            if (attempts.size() < 3) {
                throw new OptimisticLockingFailureException("another transaction came first");
            }
            return Result.ok();
        };

        send(way, "A");

        assertThat(attempts).containsExactly(1, 1, 1);
        assertThat(billed()).containsExactly("A");
    }

    @Test
    void aVersionThatStaysStaleFollowsTheRetry() {
        script = delivery -> {
            throw new OptimisticLockingFailureException("version 1 is stale");
        };

        every().forEach(way -> broker.publish(way, new Sale("A")));

        every().forEach(way -> assertThat(broker.awaitDeadLetter(way).reason()).contains("version 1 is stale"));
        assertThat(attempts).contains(2).hasSizeLessThan(200);
        assertThat(billed()).isEmpty();
    }

    @Test
    void aTimeoutThatEndsTheSessionIsNoOutageWhileOthersSucceed() {
        script = delivery -> {
            if (!delivery.payload().id().equals("A")) {
                return Result.ok();
            }
            assertThatThrownBy(() -> jdbc.execute(SpringApplications.END_OWN_SESSION))
                    .isInstanceOf(DataAccessException.class);
            throw new QueryTimeoutException("too slow");
        };
        AtomicInteger others = new AtomicInteger();

        returningResults().forEach(way -> broker.publish(way, new Sale("A")));
        patiently().pollInterval(Duration.ofMillis(250)).until(() -> {
            returningResults().forEach(way -> broker.publish(way, new Sale("S" + others.incrementAndGet())));
            return settlementsOf(Settlement.Action.DEAD_LETTERED)
                    >= returningResults().count();
        });

        returningResults().forEach(broker::awaitIdle);
        returningResults()
                .forEach(way -> assertThat(broker.awaitDeadLetter(way).reason()).contains("too slow"));
        assertThat(billed()).hasSize(others.get()).doesNotContain("A");
    }

    @ParameterizedTest
    @MethodSource("returningResults")
    void timeoutsDeadLetterNothingWhileNothingSucceeds(Command<Sale> way) {
        script = delivery -> {
            if (attempts.size() < 8) {
                throw new QueryTimeoutException("too slow");
            }
            return Result.ok();
        };

        send(way, "A");

        assertThat(settlementsOf(Settlement.Action.DEAD_LETTERED)).isZero();
        assertThat(billed()).containsExactly("A");
    }

    @Test
    void handlersOfAllQueuesTogetherLeaveAConnectionForTheNextId() {
        AtomicInteger running = new AtomicInteger();
        Set<Integer> counts = ConcurrentHashMap.newKeySet();
        CountDownLatch full = new CountDownLatch(9);
        script = delivery -> {
            counts.add(running.incrementAndGet());
            try {
                full.countDown();
                assertThat(full.await(30, SECONDS)).isTrue();
                beans.getBean(EntityManager.class).persist(new Voucher());
                return Result.ok();
            } finally {
                running.decrementAndGet();
            }
        };
        List<Command<Sale>> ways = List.of(Ways.METHOD, Ways.ONCE, Ways.SERVICE, Ways.INBOX);
        Worker worker = beans.getBean(Worker.class);
        worker.pause();
        ways.forEach(way -> IntStream.range(0, 10).forEach(n -> broker.publish(way, new Sale("S" + n))));

        worker.resume();
        ways.forEach(broker::awaitIdle);

        assertThat(counts).contains(9).doesNotContain(10);
        assertThat(attempts).hasSize(40);
        assertThat(rows("voucher")).isEqualTo(40);
    }

    @Test
    void aBacklogForOneVersionedRowIsAllHandled() {
        jdbc.update("UPDATE account SET cents = 0");
        script = delivery -> {
            int read = jdbc.queryForObject("SELECT cents FROM account WHERE id = 1", Integer.class);
            if (jdbc.update("UPDATE account SET cents = ? WHERE id = 1 AND cents = ?", read + 1, read) == 0) {
                throw new OptimisticLockingFailureException("version " + read + " is stale");
            }
            return Result.ok();
        };
        Worker worker = beans.getBean(Worker.class);
        worker.pause();
        IntStream.range(0, 100).forEach(n -> broker.publish(Ways.METHOD, new Sale("S" + n)));

        worker.resume();
        broker.awaitIdle(Ways.METHOD);

        assertThat(billed()).hasSize(100);
    }

    @Test
    void severalMessagesAreAddedInOneCall() {
        TransactionalOutbox outbox = beans.getBean(TransactionalOutbox.class);
        var messages =
                Stream.of("A", "B").map(Sale::new).map(Ways.METHOD::message).toList();

        beans.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
            assertThat(outbox.addAll(messages).getOrThrow()).containsExactly("A", "B");
            assertThat(outbox.addAll(messages, Sale::id).getOrThrow()).containsExactly("A", "B");
        });

        assertThat(rows("amqp_outbox")).isEqualTo(4);
        assertThat(rows("amqp_outbox WHERE ordering_key = 'B'")).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"the method", "a listener", "the flush"})
    void anIgnoredLockTimeoutOfTheOutboxRollsBackAndTheCallerHears(String where) throws Exception {
        try (Connection other = holdingTheKey()) {
            assertThatThrownBy(() -> beans.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                        jdbc.update("UPDATE account SET cents = 77 WHERE id = 50");
                        addCarelesslyIn(where);
                    }))
                    .isInstanceOf(RuntimeException.class);
        }

        assertThat(rows("account WHERE cents = 77") + rows("voucher") + rows("amqp_outbox"))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"the method", "a listener", "the flush"})
    void inAHandlerThatTimeoutPostponesTheMessage(String where) throws Exception {
        script = delivery -> {
            addCarelesslyIn(where);
            return Result.ok();
        };
        try (Connection other = holdingTheKey()) {
            broker.publish(Ways.METHOD, new Sale("A"));
            patiently().until(() -> attempts.size() > 1);
        }
        broker.awaitIdle(Ways.METHOD);

        assertThat(attempts).containsOnly(1);
        assertThat(billed()).containsExactly("A");
        assertThat(rows("amqp_outbox")).isOne();
    }

    private static Connection holdingTheKey() throws Exception {
        Connection other = DriverManager.getConnection(url);
        other.setAutoCommit(false);
        beans.getBean(Outbox.class)
                .add(other, Ways.METHOD.message(new Sale("other")), "key")
                .getOrThrow();
        return other;
    }

    private static void addCarelesslyIn(String where) {
        Runnable add = () -> {
            jdbc.execute(ChosenDatabase.isMySql() ? "SET innodb_lock_wait_timeout = 1" : "SET LOCAL lock_timeout = 50");
            var unused = beans.getBean(TransactionalOutbox.class).add(Ways.METHOD.message(new Sale("M")), "key");
            if (ChosenDatabase.isMySql()) {
                jdbc.execute("SET innodb_lock_wait_timeout = DEFAULT");
            }
        };
        switch (where) {
            case "the method" -> add.run();
            case "a listener" -> beans.publishEvent(add);
            default -> {
                Voucher voucher = new Voucher();
                voucher.whenPersisted = add;
                beans.getBean(EntityManager.class).persist(voucher);
            }
        }
    }

    /** Any failure ends a transaction on PostgreSQL. On MySQL a deadlock does, and later writes begin a new one. */
    private static void loseTheTransaction() throws Exception {
        if (!ChosenDatabase.isMySql()) {
            assertThatThrownBy(() -> jdbc.execute("SELECT 1 / 0")).isInstanceOf(DataAccessException.class);
            return;
        }
        try (Connection heavier = DriverManager.getConnection(url);
                Statement statement = heavier.createStatement()) {
            heavier.setAutoCommit(false);
            statement.execute("UPDATE account SET cents = 5 WHERE id > 1");
            CompletableFuture<Result<Boolean, Void>> waiting =
                    CompletableFuture.supplyAsync(attempt(statement, "UPDATE account SET cents = 5 WHERE id = 1"));
            assertThatThrownBy(() -> jdbc.update("UPDATE account SET cents = 1 WHERE id = 2"))
                    .hasMessageContaining("Deadlock");
            waiting.get().getOrThrow();
        }
        jdbc.update("UPDATE account SET cents = 100 WHERE id = 3");
    }

    private static Supplier<Result<Boolean, Void>> attempt(Statement statement, String sql) {
        return () -> {
            try {
                return Result.ok(statement.execute(sql));
            } catch (SQLException failure) {
                return Result.defect(failure);
            }
        };
    }

    private static Result<Void, HandlerError> work(Delivery<Sale> delivery) throws Exception {
        attempts.add(delivery.attempt());
        beans.getBean(InvoiceRepository.class)
                .save(new Invoice(delivery.payload().id()));
        return script.on(delivery);
    }

    private static Result<Void, HandlerError> workOnEach(List<Delivery<Sale>> deliveries) throws Exception {
        for (Delivery<Sale> delivery : deliveries) {
            Result<Void, HandlerError> outcome = work(delivery);
            if (!outcome.isOk()) {
                return outcome;
            }
        }
        return Result.ok();
    }

    private static void send(Command<Sale> way, String... ids) {
        Stream.of(ids).forEach(id -> broker.publish(way, new Sale(id)));
        broker.awaitIdle(way);
    }

    private static long settlementsOf(Settlement.Action action) {
        return settled.stream().filter(each -> each.action() == action).count();
    }

    private static ConditionFactory patiently() {
        return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(60));
    }

    private static List<String> billed() {
        return jdbc.queryForList("SELECT order_id FROM invoice", String.class);
    }

    private static long rows(String table) {
        return jdbc.queryForObject("SELECT count(*) FROM " + table, Long.class);
    }
}
