package io.github.amqpcontract.spring;

import static io.github.amqpcontract.spring.StoreContract.PLACED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.postgres.Postgres;
import io.github.amqpcontract.spring.StoreContract.Order;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

@AmqpTest
class TransactionalOutboxTest {
    private static final Order ORDER = new Order("A-1");

    @AutoClose
    static final Postgres POSTGRES = Postgres.start("fsync=off");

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
                            new DataSourceTransactionManager(new DriverManagerDataSource(POSTGRES.newSchema())));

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
        String url = POSTGRES.newSchema();
        shop(broker, url)
                .withBean(Checkout.class)
                .withBean(
                        Outbox.class,
                        () -> Outbox.of(new DriverManagerDataSource(url)).headers(() -> {
                            throw new IllegalStateException("no tenant");
                        }))
                .run(context -> {
                    assertThatThrownBy(() -> context.getBean(Checkout.class).placeCarelessly(ORDER))
                            .isInstanceOf(IllegalStateException.class)
                            .hasMessageContaining("Rolled back")
                            .hasRootCauseMessage("no tenant");
                    assertThat(orders(context)).isEmpty();
                });
    }

    @Test
    void anApplicationCanLeaveDispatchingToAnother(TestBroker broker) {
        String url = POSTGRES.newSchema();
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
        return shop(broker, POSTGRES.newSchema());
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
