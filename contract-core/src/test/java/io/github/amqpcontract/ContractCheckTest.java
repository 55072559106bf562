package io.github.amqpcontract;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ContractCheckTest {
    public record Order(String id, String region, List<String> tags) {}

    public record Refund(String id) {}

    public record Shapeless(Runnable anything) {}

    private static final Exchange TOPIC = Exchange.topic("orders");
    private static final Exchange DLX = Exchange.topic("dlx");
    private static final Queue QUEUE = Queue.quorum("q").deadLetterQueue();
    private static final Event<Order> PLACED = Event.of(TOPIC, "order.{region}.placed", Order.class);

    private static Contract on(Queue queue) {
        return Contract.of(PLACED.consumedBy(queue));
    }

    private static Contract keyed(String key) {
        return Contract.of(Event.of(TOPIC, key, Order.class).externalConsumers());
    }

    static Stream<Object[]> mistakes() {
        return Stream.of(new Object[][] {
            {"reaches no queue", Contract.of(PLACED)},
            {
                "default exchange cannot be bound",
                Contract.of(Command.of(QUEUE, Order.class).via(TOPIC))
            },
            {"nowhere to put a failed message", on(Queue.quorum("q"))},
            {"would not route", on(Queue.quorum("q").deadLetter(DLX))},
            {
                "would not route",
                on(Queue.quorum("q").deadLetter(DLX)).and(Contract.of(Binding.of(DLX, Queue.quorum("d"), "order.eu.*")))
            },
            {
                "would not route",
                on(Queue.quorum("q").deadLetter(DLX, "dead"))
                        .and(Contract.of(Binding.of(DLX, Queue.quorum("d"), "order.#")))
            },
            {"back to it", on(Queue.quorum("q").deadLetter(TOPIC))},
            {"declared two ways", on(QUEUE).and(Contract.of(Exchange.fanout("orders")))},
            {"declared two ways", on(QUEUE).and(Contract.of(Queue.classic("q")))},
            {"declared two ways", on(QUEUE.retry(Retry.ttlBackoff())).and(Contract.of(Queue.quorum("q-wait-1000ms")))},
            {"has no name", on(Queue.quorum(" ").dropPoison())},
            {"reserves", on(Queue.quorum("amq.q").dropPoison())},
            {"longer than 255 bytes", on(Queue.quorum("é".repeat(128)).dropPoison())},
            {"has a wildcard", keyed("order.*")},
            {"empty word", keyed("order..placed")},
            {"broken placeholder", keyed("order.x{region}")},
            {"{country}", keyed("order.{country}")},
            {"{tags}", keyed("order.{tags}")},
            {"inside the word", Contract.of(PLACED.consumedBy(QUEUE, "order.e*.placed"))},
            {"never matches", Contract.of(PLACED.consumedBy(QUEUE, "refund.#"))},
            {"refuses x-max-priority", on(QUEUE.maxPriority(5))},
            {"always durable", on(QUEUE.durable(false))},
            {"refuses x-delivery-limit", on(Queue.classic("q").deliveryLimit(3).dropPoison())},
            {"x-delivery-limit is -2", on(QUEUE.deliveryLimit(-2))},
            {
                "refuses x-message-ttl",
                on(Queue.stream("s").messageTtl(ofSeconds(1)).dropPoison())
            },
            {"whole seconds", on(Queue.stream("s").maxAge(ofMillis(500)).dropPoison())},
            {"AMQP cannot carry", on(QUEUE.argument("x-id", UUID.randomUUID()))},
            {"maxRetries is -1", on(QUEUE.retry(Retry.immediateRequeue().maxRetries(-1)))},
            {"under 1 ms", on(QUEUE.retry(Retry.ttlBackoff().initialDelay(Duration.ZERO)))},
            {"below initialDelay", on(QUEUE.retry(Retry.ttlBackoff().maxDelay(ofMillis(10))))},
            {"multiplier is NaN", on(QUEUE.retry(Retry.ttlBackoff().multiplier(Double.NaN)))},
            {
                "different delays",
                on(QUEUE.retry(Retry.ttlBackoff().multiplier(1.01).maxRetries(1_000_000)))
            },
            {
                "would also receive",
                Contract.of(PLACED.consumedBy(QUEUE, "order.#"), Event.of(TOPIC, "order.refunded", Refund.class))
            },
            {
                "would also receive",
                Contract.of(PLACED.consumedBy(QUEUE, "#").via(DLX), Event.of(TOPIC, "refund", Refund.class))
            },
            {"overlaps", Contract.of(PLACED.consumedBy(QUEUE), PLACED.consumedBy(QUEUE, "order.eu.*"))},
            {"anything", Contract.of(Command.of(TOPIC, "k", QUEUE, Shapeless.class))},
            {"is null", Contract.of(Command.of(null, null, null, (Class<Order>) null))},
            {"is null", on(QUEUE).and(null)},
            {"from a stream", Contract.of(Rpc.of(Queue.stream("s").dropPoison(), Order.class, Refund.class))},
        });
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("mistakes")
    void findsAMistakeWithNoBroker(String expected, Contract contract) {
        assertThat(problems(contract)).contains(expected);
    }

    private static String problems(Contract contract) {
        return contract.check().match(topology -> "no problem", ContractError::toString, Throwable::toString);
    }

    public static final class Faulty {
        public static final Subscription<Order> BILL = PLACED.consumedBy(Queue.quorum("billing"));
        public static final Event<Refund> UNSET = null;
        static final Command<Refund> HIDDEN = Command.of(TOPIC, "refund", QUEUE, Refund.class);

        private Faulty() {}
    }

    @Test
    void listsEveryProblemWithItsFieldAndFix() {
        assertThat(problems(Contract.of(Faulty.class)).lines())
                .hasSize(3)
                .contains(
                        "Faulty.BILL: queue \"billing\" has nowhere to put a failed message. Add deadLetterQueue(), or dropPoison() if losing it is intended.")
                .anyMatch(line -> line.startsWith("Faulty.UNSET: is null"))
                .anyMatch(line -> line.startsWith("Faulty.HIDDEN: is not public"));
    }

    @Test
    void followsBridgesAndAlternateExchanges() {
        Exchange rest = Exchange.fanout("rest");
        Event<Order> caught = Event.of(Exchange.topic("lonely").alternate(rest), "k", Order.class);

        assertThat(problems(Contract.of(caught, Binding.of(rest, Queue.quorum("r"), ""))))
                .isEqualTo("no problem");
        assertThat(problems(Contract.of(
                        PLACED,
                        Binding.between(TOPIC, DLX, "order.#"),
                        Binding.between(DLX, TOPIC, "#"),
                        Binding.of(DLX, QUEUE, "#"))))
                .isEqualTo("no problem");
        assertThat(problems(Contract.of(PLACED, Binding.between(TOPIC, DLX, "refund.#"), Binding.of(DLX, QUEUE, "#"))))
                .contains("reaches no queue");
    }

    static Stream<Object[]> risks() {
        return Stream.of(new Object[][] {
            {"dropPoison()", on(Queue.quorum("q").dropPoison())},
            {"x-expires", on(QUEUE.expires(ofMinutes(1)))},
            {"not durable", on(Queue.classic("q").durable(false).deadLetterQueue())},
            {"auto-delete", on(Queue.classic("q").autoDelete().deadLetterQueue())},
            {"at most once", on(QUEUE.maxLength(5).dropHead())},
            {
                "discards what they push",
                on(Queue.classic("q").messageTtl(ofSeconds(1)).dropPoison())
            },
            {"retention", on(Queue.stream("s").maxAge(ofMinutes(1)).deadLetterQueue())},
            {"wait queues", on(QUEUE.retry(Retry.ttlBackoff())).compatibleWithTypeScript()},
            {"allowUnrouted()", Contract.of(PLACED.allowUnrouted())},
        });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("risks")
    void warnsOfADeclarationThatCanLoseMessages(String expected, Contract contract) {
        assertThat(contract.check().getOrThrow().warnings().toString()).contains(expected);
    }

    @Test
    void theSafeDefaultsDrawNoWarning() {
        assertThat(on(QUEUE.retry(Retry.ttlBackoff())).check().getOrThrow().warnings())
                .isEmpty();
    }

    static Stream<Object[]> refusedByNewBrokers() {
        Queue classic = Queue.classic("q").deadLetterQueue();
        return Stream.of(new Object[][] {
            {"is transient", on(classic.durable(false))},
            {"x-consumer-timeout", on(classic.argument("x-consumer-timeout", 60_000))},
            {"x-queue-mode", on(classic.argument("x-queue-mode", "lazy"))},
            {"x-queue-version 1", on(classic.argument("x-queue-version", 1))},
            {"x-queue-master-locator", on(classic.argument("x-queue-master-locator", "client-local"))},
            {"3 # wildcards", Contract.of(PLACED.consumedBy(QUEUE, "#.order.#.placed.#"))},
        });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refusedByNewBrokers")
    void warnsOfWhatRabbitMq43Refuses(String expected, Contract contract) {
        assertThat(contract.check().getOrThrow().warnings())
                .anyMatch(warning -> warning.message().contains(expected)
                        && warning.message().contains("RabbitMQ 4.3"));
    }

    @Test
    void takesWhatEveryBrokerTakesWithNoWarning() {
        Queue queue = QUEUE.deliveryLimit(-1).argument("x-consumer-timeout", 60_000);
        Topology topology =
                Contract.of(PLACED.consumedBy(queue, "#.order.#")).check().getOrThrow();

        assertThat(topology.warnings()).isEmpty();
        assertThat(topology.queues().get(0).arguments()).containsEntry("x-delivery-limit", -1L);
    }

    static Stream<Function<Integer, Part>> largeContracts() {
        Function<Integer, Queue> own =
                n -> Queue.quorum("q" + n).retry(Retry.ttlBackoff()).deadLetterQueue();
        return Stream.of(
                n -> Event.of(TOPIC, "order.{region}.e" + n, Order.class).consumedBy(own.apply(n)),
                n -> Event.of(TOPIC, "order.e" + n, Order.class).consumedBy(QUEUE, "#.e" + n),
                n -> Event.of(Exchange.fanout("x" + n), "", Order.class).consumedBy(own.apply(n)),
                n -> Rpc.of(own.apply(n), Order.class, Refund.class));
    }

    /** Each takes under a second. The limit is there for a check that compares every part with every other. */
    @ParameterizedTest(name = "{index}")
    @MethodSource("largeContracts")
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void checksThousandsOfParts(Function<Integer, Part> part) {
        Contract contract =
                Contract.of(IntStream.range(0, 3_000).boxed().map(part).toArray(Part[]::new));

        Topology topology = contract.check().getOrThrow();

        assertThat(topology.sources()).hasSize(3_000);
        assertThat(topology.warnings()).isEmpty();
    }
}
