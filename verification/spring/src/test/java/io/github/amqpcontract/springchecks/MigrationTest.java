package io.github.amqpcontract.springchecks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.springchecks.BillingContract.InvoiceIssued;
import io.github.amqpcontract.springchecks.BillingContract.OrderPlaced;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.Declarables;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.core.TopicExchange;
import org.springframework.amqp.rabbit.annotation.RabbitHandler;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The proof of docs/moving.md. */
@AmqpTest
class MigrationTest {
    private static final int ORDERS = 20_000;
    private static final String CONVERTER = "Jackson2JsonMessageConverter";

    /** Each step is taken, taken back and taken again. */
    private static final List<Integer> DEPLOYS = List.of(1, 0, 1, 2, 1, 2, 3, 2, 3, 4, 3, 4);

    /** Another team's service, which does not change. It places the orders and hears of their invoices. */
    @RabbitListener(queues = "accounting")
    static class Accounting {
        final List<String> heard = Collections.synchronizedList(new ArrayList<>());

        @Bean
        Declarables topology() {
            var orders = new TopicExchange("orders");
            var accounting = QueueBuilder.durable("accounting").build();
            return new Declarables(
                    orders,
                    accounting,
                    BindingBuilder.bind(accounting).to(orders).with("invoice.issued"));
        }

        @RabbitHandler
        void issued(InvoiceIssued invoice) {
            heard.add(invoice.orderId());
        }
    }

    @Test
    void aServiceIsMovedByRollingDeploysWhileOrdersFlowAndNoneIsLostOrBilledTwice(TestBroker broker) {
        String database = SpringApplications.DATABASE.newUrl();
        JdbcTemplate jdbc = new JdbcTemplate(new DriverManagerDataSource(database));
        List<String> ids = IntStream.range(0, ORDERS).mapToObj(n -> "O-" + n).toList();
        Deque<ConfigurableApplicationContext> instances = new ArrayDeque<>();
        try (var neighbour = SpringApplications.on(broker, Accounting.class)
                .initializers(SpringApplications.withConverter(CONVERTER))
                .properties(SpringApplications.NO_DATABASE)
                .run()) {
            List<String> heard = neighbour.getBean(Accounting.class).heard;
            RabbitTemplate template = neighbour.getBean(RabbitTemplate.class);
            instances.add(deploy(broker, database, 0));

            for (int deploy = 0; deploy < DEPLOYS.size(); deploy++) {
                List<String> share =
                        ids.subList(ORDERS * deploy / DEPLOYS.size(), ORDERS * (deploy + 1) / DEPLOYS.size());
                instances.add(deploy(broker, database, DEPLOYS.get(deploy)));
                int before = heard.size();
                CompletableFuture<Void> placing = CompletableFuture.runAsync(() -> share.forEach(
                        id -> template.convertAndSend("orders", "order.placed", new OrderPlaced(id, Instant.now()))));
                // Both instances are at work on a backlog when the old one is stopped.
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(5))
                        .until(() -> heard.size() >= before + 200);
                instances.remove().close();
                placing.join();
            }

            await().atMost(Duration.ofMinutes(3)).until(() -> heard.size() >= ORDERS);
            broker.awaitIdle(BillingContract.BILL);
            assertThat(new TreeSet<>(heard)).isEqualTo(new TreeSet<>(ids));
            assertThat(heard).hasSize(ORDERS);
        } finally {
            instances.forEach(ConfigurableApplicationContext::close);
        }

        assertThat(jdbc.queryForList("SELECT order_id FROM invoice", String.class).stream()
                        .sorted()
                        .toList())
                .isEqualTo(ids.stream().sorted().toList());
        assertThat(broker.depth("billing.dlq")).isZero();
        assertThat(MigratingService.FAILED).hasSize(ORDERS / 100 - 1);
        assertThat(jdbc.queryForObject("SELECT count(*) FROM amqp_inbox", Integer.class))
                .as("the orders that our worker billed")
                .isBetween(1000, ORDERS - 1000);
        assertThat(jdbc.queryForObject("SELECT count(*) FROM amqp_outbox", Integer.class))
                .isPositive();
    }

    private static ConfigurableApplicationContext deploy(TestBroker broker, String database, int step) {
        return SpringApplications.on(broker, MigratingService.class)
                .initializers(SpringApplications.withConverter(CONVERTER))
                .properties(
                        "spring.datasource.url=" + database,
                        "step=" + step,
                        "logging.level.org.springframework.amqp=OFF")
                .run("--amqp-contract.outbox.migrate=" + (step >= 1));
    }
}
