package io.github.amqpcontract.spring;

import static io.github.amqpcontract.spring.StoreContract.SHIP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.databases.ChosenDatabase;
import io.github.amqpcontract.spring.StoreContract.Order;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Handles;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** {@code @Transactional} and {@code @Once} without JPA, and where they cannot work. */
@AmqpTest
class HandlerAnnotationsTest {
    @AutoClose
    static final ChosenDatabase DATABASE = ChosenDatabase.start();

    static class OnHelper {
        @Once
        public void bill(Order order) {}
    }

    static class OnPrivateMethod {
        public Handler<Order> bill() {
            return this::charge;
        }

        @Once
        private Result<Void, HandlerError> charge(Delivery<Order> delivery) {
            return Handler.reject(delivery.toString());
        }
    }

    static class InTransactionOfItsOwn {
        @Once
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public Result<Void, HandlerError> bill(Delivery<Order> delivery) {
            return Result.ok();
        }
    }

    static class OnFactory {
        @Transactional
        public Handler<Order> bill() {
            return delivery -> Result.ok();
        }
    }

    static class Sound {
        @Once
        public Result<Void, HandlerError> bill(Delivery<Order> delivery) {
            return Result.ok();
        }
    }

    @Handles(value = StoreContract.class, only = "BILL")
    public static class Billing {
        static final AtomicInteger CALLS = new AtomicInteger();
        private final JdbcTemplate jdbc;

        public Billing(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Transactional
        public Result<Void, HandlerError> bill(Delivery<Order> delivery) {
            if (CALLS.incrementAndGet() == 1) {
                jdbc.execute(
                        ChosenDatabase.isMySql()
                                ? "KILL CONNECTION_ID()"
                                : "SELECT pg_terminate_backend(pg_backend_pid())");
            }
            return Result.ok();
        }
    }

    @Handles(value = StoreContract.class, only = "BILL")
    static class Invoicing {
        private final JdbcTemplate jdbc;
        private final TransactionalOutbox outbox;

        /** Makes Spring hand out the bean before it is initialized. */
        @Autowired
        Invoicing self;

        Invoicing(JdbcTemplate jdbc, TransactionalOutbox outbox) {
            this.jdbc = jdbc;
            this.outbox = outbox;
            jdbc.execute("CREATE TABLE invoices (order_id text)");
        }

        @Once
        public Result<Void, HandlerError> bill(Delivery<Order> delivery) {
            Order order = delivery.payload();
            jdbc.update("INSERT INTO invoices (order_id) VALUES (?)", order.id());
            return Handler.after(outbox.add(SHIP, order));
        }
    }

    @Test
    void onceWorksWithPlainJdbcAndInACircleOfReferences(TestBroker broker) {
        withDatabase(broker)
                .withConfiguration(AutoConfigurations.of(OutboxAutoConfiguration.class))
                .withPropertyValues("amqp-contract.worker.partial=true", "amqp-contract.outbox.migrate=true")
                .withAllowCircularReferences(true)
                .withBean(Invoicing.class)
                .run(context -> {
                    var message = StoreContract.PLACED.message(new Order("A-1")).messageId("m-1");
                    for (int copy = 0; copy < 2; copy++) {
                        context.getBean(Client.class).publish(message).getOrThrow();
                    }
                    broker.awaitIdle(StoreContract.BILL);

                    assertThat(context.getBean(JdbcTemplate.class)
                                    .queryForList("SELECT order_id FROM invoices", String.class))
                            .containsExactly("A-1");
                    broker.awaitDepth("shipping", 1);
                });
    }

    static Stream<Arguments> misplaced() {
        return Stream.of(
                arguments(OnHelper.class, "takes a Delivery"),
                arguments(OnPrivateMethod.class, "private"),
                arguments(InTransactionOfItsOwn.class, "another transaction"),
                arguments(OnFactory.class, "makes a handler"));
    }

    @ParameterizedTest
    @MethodSource("misplaced")
    void anAnnotationThatCouldHaveNoEffectStopsTheStart(Class<?> bean, String reason, TestBroker broker) {
        withDatabase(broker)
                .withBean(bean)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining(bean.getSimpleName())
                        .hasMessageContaining(reason));
    }

    @Test
    void onceWithNoDatabaseStopsTheStart(TestBroker broker) {
        TestApplications.publisher(broker)
                .withBean(Sound.class)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("contract-jdbc"));
    }

    @Test
    void anOutagePostponesEvenWithoutContractJdbc(TestBroker broker) {
        withDatabase(broker)
                .withClassLoader(new FilteredClassLoader("io.github.amqpcontract.jdbc"))
                .withPropertyValues("amqp-contract.worker.partial=true")
                .withBean(Billing.class)
                .run(context -> {
                    broker.publish(StoreContract.PLACED, new Order("A-1"));
                    broker.awaitIdle(StoreContract.BILL);

                    assertThat(Billing.CALLS).hasValue(2);
                });
    }

    private static ApplicationContextRunner withDatabase(TestBroker broker) {
        return TestApplications.publisher(broker)
                .withConfiguration(AutoConfigurations.of(
                        HandlerTransactionsAutoConfiguration.class,
                        DataSourceAutoConfiguration.class,
                        DataSourceTransactionManagerAutoConfiguration.class,
                        JdbcTemplateAutoConfiguration.class,
                        TransactionAutoConfiguration.class))
                .withPropertyValues(
                        "spring.datasource.url=" + DATABASE.newUrl(), "spring.datasource.hikari.minimum-idle=0");
    }
}
