package io.github.amqpcontract.spring;

import static io.github.amqpcontract.spring.StoreContract.PLACED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.databases.ChosenDatabase;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import io.github.amqpcontract.spring.StoreContract.Order;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

@AmqpTest
class TransactionalOutboxTest {
    private static final Order ORDER = new Order("A-1");

    @AutoClose
    static final ChosenDatabase DATABASE = ChosenDatabase.start();

    static class Checkout {
        private final JdbcTemplate jdbc;
        private final TransactionalOutbox outbox;

        Checkout(JdbcTemplate jdbc, TransactionalOutbox outbox) {
            this.jdbc = jdbc;
            this.outbox = outbox;
            jdbc.execute("CREATE TABLE orders (id text)");
        }

        @Transactional
        public void place(Order order) {
            jdbc.update("INSERT INTO orders (id) VALUES (?)", order.id());
            outbox.add(PLACED, order).getOrThrow();
        }

        @Transactional
        public void placeAndFail(Order order) {
            place(order);
            throw new IllegalStateException("out of stock");
        }

        @Transactional
        public void placeCarelessly(Order order) {
            jdbc.update("INSERT INTO orders (id) VALUES (?)", order.id());
            var unused = outbox.add(PLACED, order);
        }
    }

    @Test
    void aMessageSharesTheFateOfATransactionalMethodAndItsCommitWakesTheDispatcher(TestBroker broker) {
        shop(broker)
                .withBean(Checkout.class)
                .withBean(DispatcherCustomizer.class, () -> builder -> builder.pollInterval(Duration.ofDays(1)))
                .run(context -> {
                    Checkout checkout = context.getBean(Checkout.class);

                    assertThatThrownBy(() -> checkout.placeAndFail(new Order("A-0")))
                            .hasMessage("out of stock");
                    checkout.place(ORDER);

                    assertThat(broker.take("billing", 1).get(0).body())
                            .asString()
                            .contains("A-1");
                    assertThat(orders(context)).containsExactly("A-1");
                    assertThat(rows(context)).isEqualTo(1);
                    assertThat(context.getBean(HealthIndicator.class)
                                    .health()
                                    .getDetails()
                                    .get("dispatcher"))
                            .asString()
                            .contains("RUNNING");
                });
    }

    @Test
    void withNoTransactionOnItsDataSourceItRefusesEvenIfAutoCommitIsOff(TestBroker broker) {
        shop(broker)
                .withPropertyValues("spring.datasource.hikari.auto-commit=false")
                .run(context -> {
                    TransactionalOutbox outbox = context.getBean(TransactionalOutbox.class);
                    var elsewhere = new TransactionTemplate(
                            new DataSourceTransactionManager(new DriverManagerDataSource(DATABASE.newUrl())));

                    Result<?, ?> outside = outbox.add(PLACED, ORDER);
                    Result<?, ?> inAnother = elsewhere.execute(status -> outbox.add(PLACED, ORDER));

                    assertThat(List.of(outside, inAnother)).allSatisfy(result -> {
                        assertThat(result.isDefect()).isTrue();
                        assertThatThrownBy(result::getOrThrow).hasStackTraceContaining("no transaction");
                    });
                    assertThat(rows(context)).isZero();
                });
    }

    @Test
    void anIgnoredDefectStillRollsBack(TestBroker broker) {
        String url = DATABASE.newUrl();
        shop(broker, url)
                .withBean(Checkout.class)
                .withBean(Outbox.class, () -> failingOutbox(url))
                .run(context -> {
                    assertThatThrownBy(() -> context.getBean(Checkout.class).placeCarelessly(ORDER))
                            .isInstanceOf(IllegalStateException.class)
                            .hasMessageContaining("Rolled back")
                            .hasRootCauseMessage("no tenant");
                    assertThat(orders(context)).isEmpty();
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDefectThatIsIgnoredWhileTheCommitIsUnderWayRollsBack(boolean managerIsABean, TestBroker broker) {
        String url = DATABASE.newUrl();
        shop(broker, url)
                .withBean(Checkout.class)
                .withBean(Outbox.class, () -> failingOutbox(url))
                .run(context -> {
                    TransactionTemplate transaction = managerIsABean
                            ? context.getBean(TransactionTemplate.class)
                            : new TransactionTemplate(
                                    new DataSourceTransactionManager(context.getBean(DataSource.class)));
                    TransactionSynchronization adding = new TransactionSynchronization() {
                        @Override
                        public void beforeCommit(boolean readOnly) {
                            var unused =
                                    context.getBean(TransactionalOutbox.class).add(PLACED, ORDER);
                        }
                    };

                    assertThatThrownBy(() -> transaction.executeWithoutResult(status -> {
                                context.getBean(JdbcTemplate.class).update("INSERT INTO orders VALUES ('A-1')");
                                TransactionSynchronizationManager.registerSynchronization(adding);
                            }))
                            .hasStackTraceContaining(managerIsABean ? "no tenant" : "closed");

                    assertThat(orders(context)).isEmpty();
                });
    }

    @Test
    void afterTheCommitNoMessageIsAcceptedThatNobodyWouldCommit(TestBroker broker) {
        shop(broker)
                .withPropertyValues("spring.datasource.hikari.auto-commit=false")
                .run(context -> {
                    List<Result<?, ?>> results = new ArrayList<>();
                    TransactionSynchronization adding = new TransactionSynchronization() {
                        @Override
                        public void afterCommit() {
                            results.add(
                                    context.getBean(TransactionalOutbox.class).add(PLACED, ORDER));
                        }
                    };

                    context.getBean(TransactionTemplate.class)
                            .executeWithoutResult(
                                    status -> TransactionSynchronizationManager.registerSynchronization(adding));

                    assertThat(results).singleElement().matches(Result::isDefect);
                });
    }

    static final class Tenants extends AbstractRoutingDataSource {
        static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

        Tenants(DataSource first, DataSource second) {
            setTargetDataSources(Map.of("first", first, "second", second));
            setDefaultTargetDataSource(first);
            afterPropertiesSet();
        }

        @Override
        protected Object determineCurrentLookupKey() {
            return CURRENT.get();
        }
    }

    @Test
    void aRoutingDataSourceIsRefusedUntilEachDatabaseHasADispatcher(TestBroker broker) {
        DataSource first = new DriverManagerDataSource(DATABASE.newUrl());
        DataSource second = new DriverManagerDataSource(DATABASE.newUrl());
        ApplicationContextRunner tenants = shop(broker)
                .withBean(DataSource.class, () -> new LazyConnectionDataSourceProxy(new Tenants(first, second)));
        tenants.run(context -> assertThat(context)
                .getFailure()
                .hasStackTraceContaining("routes to several databases")
                .hasStackTraceContaining("amqp-contract.outbox.dispatch=false"));

        tenants.withPropertyValues("amqp-contract.outbox.dispatch=false")
                .withInitializer(context -> ((GenericApplicationContext) context)
                        .registerBean(
                                "second",
                                OutboxDispatcher.class,
                                () -> dispatcherFor(second, context.getBean(Client.class))))
                .run(context -> {
                    Tenants.CURRENT.set("second");
                    try {
                        context.getBean(TransactionTemplate.class)
                                .executeWithoutResult(status -> context.getBean(TransactionalOutbox.class)
                                        .add(PLACED, ORDER)
                                        .getOrThrow());
                    } finally {
                        Tenants.CURRENT.remove();
                    }

                    broker.awaitDepth("billing", 1);
                    assertThat(context.getBean(HealthIndicator.class).health().getDetails())
                            .containsKey("second");
                });
    }

    private static OutboxDispatcher dispatcherFor(DataSource database, Client client) {
        JdbcSchema.migrate(database).getOrThrow();
        return Outbox.of(database).dispatcher(client).start().getOrThrow();
    }

    private static Outbox failingOutbox(String url) {
        return Outbox.of(new DriverManagerDataSource(url)).headers(() -> {
            throw new IllegalStateException("no tenant");
        });
    }

    @Test
    void anApplicationCanLeaveDispatchingToAnother(TestBroker broker) {
        String url = DATABASE.newUrl();
        shop(broker, url)
                .withBean(Checkout.class)
                .withPropertyValues("amqp-contract.outbox.dispatch=false")
                .run(context -> {
                    context.getBean(Checkout.class).place(ORDER);
                    assertThat(context).doesNotHaveBean(ManagedDispatcher.class);
                });
        assertThat(broker.depth("billing")).isZero();

        shop(broker, url).run(context -> broker.awaitDepth("billing", 1));
    }

    @Test
    void missingTablesStopTheStartAndNameTheCure(TestBroker broker) {
        shop(broker)
                .withPropertyValues("amqp-contract.outbox.migrate=false")
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("amqp-contract.outbox.migrate=true"));
    }

    @Test
    void withoutContractJdbcThereIsNoOutbox(TestBroker broker) {
        shop(broker)
                .withClassLoader(new FilteredClassLoader(Outbox.class))
                .run(context -> assertThat(context)
                        .hasSingleBean(HealthIndicator.class)
                        .doesNotHaveBean(TransactionalOutbox.class));
    }

    private static ApplicationContextRunner shop(TestBroker broker) {
        return shop(broker, DATABASE.newUrl());
    }

    private static ApplicationContextRunner shop(TestBroker broker, String url) {
        return TestApplications.publisher(broker)
                .withConfiguration(AutoConfigurations.of(
                        OutboxAutoConfiguration.class,
                        DataSourceAutoConfiguration.class,
                        DataSourceTransactionManagerAutoConfiguration.class,
                        JdbcTemplateAutoConfiguration.class,
                        TransactionAutoConfiguration.class))
                .withPropertyValues(
                        "spring.datasource.url=" + url,
                        "spring.datasource.hikari.minimum-idle=0",
                        "amqp-contract.outbox.migrate=true");
    }

    private static List<String> orders(ApplicationContext context) {
        return context.getBean(JdbcTemplate.class).queryForList("SELECT id FROM orders", String.class);
    }

    private static Long rows(ApplicationContext context) {
        return context.getBean(JdbcTemplate.class).queryForObject("SELECT count(*) FROM amqp_outbox", Long.class);
    }
}
