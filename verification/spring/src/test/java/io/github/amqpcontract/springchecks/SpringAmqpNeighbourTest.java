package io.github.amqpcontract.springchecks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.Declarables;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.core.TopicExchange;
import org.springframework.amqp.rabbit.annotation.RabbitHandler;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.support.converter.MessageConversionException;
import org.springframework.amqp.support.postprocessor.GZipPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.ParameterizedTypeReference;

/** Our clients and workers beside an application that uses Spring AMQP alone, with each of its JSON converters. */
@AmqpTest
class SpringAmqpNeighbourTest {
    private static final String CONVERTERS = "io.github.amqpcontract.springchecks.SpringApplications#converters";
    private static final Duration WAIT = Duration.ofSeconds(20);

    public record Placed(
            String id,
            Instant at,
            LocalDateTime local,
            LocalDate day,
            @Nullable String note,
            Map<String, Object> extra) {}

    public sealed interface Change {
        record Renamed(String name) implements Change {}

        record Closed(int code) implements Change {}
    }

    public record Ask(String what) {}

    public record Cost(@Nullable BigDecimal amount) {}

    public record SoldOut(String what) {}

    private static final Placed PLACED_ONE = new Placed(
            "A-1",
            Instant.parse("2026-03-04T09:40:01.123Z"),
            LocalDateTime.parse("2026-03-04T10:40:01"),
            LocalDate.parse("2026-03-04"),
            null,
            Map.of("gift", true, "tags", List.of("x")));

    private static final Exchange ORDERS = Exchange.topic("orders").existing();
    private static final Event<Placed> PLACED = Event.of(ORDERS, "order.placed", Placed.class);
    private static final Event<Change> CHANGED =
            Event.of(ORDERS, "order.changed", Change.class).externalConsumers();
    private static final Subscription<Placed> BILL = PLACED.consumedBy(Queue.classic("billing")
            .existing()
            .retry(Retry.ttlBackoff().initialDelay(Duration.ofMillis(20)))
            .deadLetterQueue());
    private static final Rpc<Ask, Cost, SoldOut> OURS =
            Rpc.of(Queue.classic("our-prices").dropPoison(), Ask.class, Cost.class, SoldOut.class);
    private static final Rpc<Ask, Cost, Void> THEIRS =
            Rpc.of(Queue.classic("their-prices").existing().dropPoison(), Ask.class, Cost.class);
    private static final Contract CONTRACT =
            Contract.of(BILL, CHANGED, OURS, THEIRS).compatibleWithSpringAmqp();

    @RabbitListener(queues = "audit")
    static class Audit {
        final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();

        @RabbitHandler
        void placed(Placed placed) {
            heard.add(placed);
        }

        @RabbitHandler
        void closed(Change.Closed closed) {
            heard.add(closed);
        }
    }

    static class Neighbour {
        @Bean
        Declarables topology() {
            var orders = new TopicExchange("orders");
            var billing = QueueBuilder.durable("billing").maxPriority(5).build();
            var audit = QueueBuilder.durable("audit").build();
            return new Declarables(
                    orders,
                    billing,
                    audit,
                    QueueBuilder.durable("their-prices").build(),
                    BindingBuilder.bind(billing).to(orders).with("order.placed"),
                    BindingBuilder.bind(audit).to(orders).with("#"));
        }

        @RabbitListener(queues = "their-prices", returnExceptions = "true")
        Cost price(Ask ask) {
            return new Cost(new BigDecimal(ask.what()));
        }
    }

    static class OldBilling {
        final List<String> billed = new CopyOnWriteArrayList<>();

        @RabbitListener(queues = "billing")
        void bill(Placed placed) {
            billed.add(placed.id());
        }
    }

    @ParameterizedTest
    @MethodSource(CONVERTERS)
    void aBacklogThatSpringWroteIsHandledOnAQueueWhoseArgumentsAreNotOurs(String converter, TestBroker broker) {
        try (var neighbour = neighbour(broker, converter)) {
            RabbitTemplate template = neighbour.getBean(RabbitTemplate.class);
            template.convertAndSend("orders", "order.placed", PLACED_ONE);
            template.convertAndSend("orders", "order.placed", PLACED_ONE, new GZipPostProcessor());
            broker.awaitDepth("billing", 2);
            List<Placed> handled = new CopyOnWriteArrayList<>();

            broker.start(Worker.builder(CONTRACT).partial().handle(BILL, delivery -> {
                handled.add(delivery.payload());
                return delivery.attempt() == 1 ? Handler.retry("once") : Handler.reject("for good");
            }));

            assertThat(broker.awaitDeadLetters(BILL, 2))
                    .allSatisfy(letter -> assertThat(letter.reason()).contains("for good"));
            assertThat(handled).hasSize(4).containsOnly(PLACED_ONE);
        }
    }

    @ParameterizedTest
    @MethodSource(CONVERTERS)
    void aClassLevelListenerPicksItsMethodForOurMessagesEvenFromAnOutbox(String converter, TestBroker broker) {
        try (var neighbour = neighbour(broker, converter)) {
            Client client = broker.client(CONTRACT);
            Change closed = new Change.Closed(7);

            client.publish(PLACED, PLACED_ONE).getOrThrow();
            client.publish(CHANGED, closed).getOrThrow();
            client.publish(PLACED.message(PLACED_ONE).encode().getOrThrow()).getOrThrow();
            client.publish(CHANGED.message(closed).encode().getOrThrow()).getOrThrow();

            await().untilAsserted(() -> assertThat(neighbour.getBean(Audit.class).heard)
                    .containsExactly(PLACED_ONE, closed, PLACED_ONE, closed));
        }
    }

    @ParameterizedTest
    @MethodSource(CONVERTERS)
    void aTemplateGetsOurReplyAndNeverTakesAFailureForOne(String converter, TestBroker broker) {
        try (var neighbour = neighbour(broker, converter)) {
            broker.start(Worker.builder(CONTRACT).partial().serve(OURS, request -> switch (request.payload()
                    .what()) {
                case "declared" -> Result.err(new SoldOut("tea"));
                case "thrown" -> throw new IllegalStateException();
                default -> Result.ok(new Cost(BigDecimal.TEN));
            }));
            RabbitTemplate template = neighbour.getBean(RabbitTemplate.class);
            var cost = new ParameterizedTypeReference<Cost>() {};

            assertThat(template.convertSendAndReceiveAsType("our-prices", new Ask("tea"), cost))
                    .isEqualTo(new Cost(BigDecimal.TEN));
            assertThat(template.convertSendAndReceive("our-prices", new Ask("tea")))
                    .isEqualTo(new Cost(BigDecimal.TEN));
            for (Object request : List.of(new Ask("declared"), new Ask("thrown"), new Cost(BigDecimal.ONE))) {
                assertThatThrownBy(() -> template.convertSendAndReceiveAsType("our-prices", request, cost))
                        .isInstanceOf(MessageConversionException.class);
                assertThatThrownBy(() -> template.convertSendAndReceive("our-prices", request))
                        .isInstanceOf(MessageConversionException.class);
            }
            assertThat(broker.client(Contract.of(OURS)).call(OURS, new Ask("declared"), WAIT))
                    .isEqualTo(Result.err(new CallError.Declared<>(new SoldOut("tea"))));
        }
    }

    @ParameterizedTest
    @MethodSource(CONVERTERS)
    void weGetAListenersReplyAndNeverTakeItsExceptionForOne(String converter, TestBroker broker) {
        try (var unused = neighbour(broker, converter)) {
            Client client = broker.client(CONTRACT);

            assertThat(client.call(THEIRS, new Ask("1.50"), WAIT).getOrThrow())
                    .isEqualTo(new Cost(new BigDecimal("1.50")));
            assertThatThrownBy(client.call(THEIRS, new Ask("no number"), WAIT)::getOrThrow)
                    .hasStackTraceContaining("answered with an exception");
        }
    }

    @ParameterizedTest
    @MethodSource(CONVERTERS)
    void bothKindsOfConsumerShareOneQueue(String converter, TestBroker broker) {
        try (var neighbour = neighbour(broker, converter, OldBilling.class)) {
            List<String> theirs = neighbour.getBean(OldBilling.class).billed;
            List<String> ours = new CopyOnWriteArrayList<>();
            broker.start(Worker.builder(CONTRACT).partial().handle(BILL, delivery -> {
                if (delivery.attempt() == 1) {
                    return Handler.retry("so that either kind gets our copy");
                }
                ours.add(delivery.payload().id());
                return Result.ok();
            }));
            Client client = broker.client(CONTRACT);

            for (int n = 0; n < 100; n++) {
                Placed one = PLACED_ONE;
                neighbour
                        .getBean(RabbitTemplate.class)
                        .convertAndSend(
                                "orders",
                                "order.placed",
                                new Placed("s" + n, one.at(), one.local(), one.day(), "n", Map.of()));
                client.publish(PLACED, new Placed("c" + n, one.at(), one.local(), one.day(), null, Map.of()))
                        .getOrThrow();
            }

            await().until(() -> theirs.size() + ours.size() >= 200);
            assertThat(ours).isNotEmpty();
            assertThat(theirs).isNotEmpty().doesNotContainAnyElementsOf(ours).doesNotHaveDuplicates();
        }
    }

    private static ConfigurableApplicationContext neighbour(TestBroker broker, String converter, Class<?>... more) {
        return SpringApplications.on(broker, Neighbour.class, Audit.class)
                .sources(more)
                .initializers(SpringApplications.withConverter(converter))
                .properties(SpringApplications.NO_DATABASE, "spring.rabbitmq.template.reply-timeout=20s")
                .run();
    }
}
