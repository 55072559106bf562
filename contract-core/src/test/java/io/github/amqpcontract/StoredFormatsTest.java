package io.github.amqpcontract;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is on users' brokers already. A change that fails here would stop their services from starting or reading. */
class StoredFormatsTest {
    public record Job(int number) {}

    private static Stream<String> declared(Queue queue, UnaryOperator<Contract> mode) {
        Topology topology = mode.apply(Contract.of(Command.of(Exchange.topic("x"), "k", queue, Job.class)))
                .check()
                .getOrThrow();
        return topology.queues().stream().map(each -> each.name() + " " + new TreeMap<>(each.arguments()));
    }

    @Test
    void queuesHaveTheseNamesAndArguments() {
        assertThat(declared(
                        Queue.quorum("q")
                                .retry(Retry.ttlBackoff().maxRetries(1))
                                .deadLetterQueue(),
                        own -> own))
                .containsExactlyInAnyOrder(
                        "q {x-dead-letter-exchange=q.dlx, x-dead-letter-strategy=at-least-once, x-delivery-limit=10000, x-overflow=reject-publish, x-queue-type=quorum}",
                        "q-wait-1000ms {x-dead-letter-exchange=, x-dead-letter-routing-key=q, x-dead-letter-strategy=at-least-once, x-message-ttl=1500, x-overflow=reject-publish, x-queue-type=quorum}",
                        "q.dlq {x-delivery-limit=2147483647, x-queue-type=quorum}");
        assertThat(declared(Queue.classic("q").dropPoison(), own -> own)).containsExactly("q {x-queue-type=classic}");
        assertThat(declared(Queue.stream("s").maxAge(ofMinutes(1)).dropPoison(), own -> own))
                .containsExactly("s {x-max-age=60s, x-queue-type=stream}");
    }

    @Test
    void delaysHaveTheseNamesAndArguments() {
        Topology topology = Contract.of(Event.of(Exchange.topic("x"), "k", Job.class)
                        .allowUnrouted()
                        .delayable(ofSeconds(1)))
                .check()
                .getOrThrow();
        String safely = "x-dead-letter-strategy=at-least-once, x-delivery-limit=2147483647, x-message-ttl=";
        String end = ", x-overflow=reject-publish, x-queue-type=quorum}";

        assertThat(topology.queues().stream().map(each -> each.name() + " " + each.arguments()))
                .containsExactly(
                        "x.delay-sink {x-dead-letter-exchange=x.delay-nowhere, x-dead-letter-strategy=at-most-once, x-message-ttl=0, x-queue-type=quorum}",
                        "x.delay-stranded {x-delivery-limit=2147483647, x-queue-type=quorum}",
                        "x.delay-due-k {x-dead-letter-exchange=x.delay-0ms, x-dead-letter-routing-key=k, " + safely + 0
                                + end,
                        "x.delay-level-250ms {x-dead-letter-exchange=x.delay-routes, " + safely + 250 + end,
                        "x.delay-level-500ms {x-dead-letter-exchange=x.delay-level-250ms, " + safely + 500 + end,
                        "x.delay-level-1000ms {x-dead-letter-exchange=x.delay-level-500ms, " + safely + 1000 + end);
        assertThat(topology.exchanges())
                .filteredOn(exchange -> !exchange.isInternal())
                .extracting(Exchange::name)
                .containsExactly("x", "x.delay-entrance");
    }

    @Test
    void typeScriptCompatibleArgumentsNeverChange() {
        assertThat(declared(
                        Queue.classic("q")
                                .retry(Retry.ttlBackoff().maxRetries(1).jitter(false))
                                .deadLetterQueue(),
                        Contract::compatibleWithTypeScript))
                .containsExactlyInAnyOrder(
                        "q {x-dead-letter-exchange=q.dlx, x-queue-type=classic}",
                        "q-wait-1000ms {x-dead-letter-exchange=, x-dead-letter-routing-key=q, x-message-ttl=1000, x-queue-type=classic}",
                        "q.dlq {x-queue-type=quorum}");
    }

    @Test
    void aStoredDeadLetterStaysReadable() {
        DeadLetter letter = DeadLetter.of(Encoded.builder("q.dlx", "k")
                .messageId("m-1")
                .headers(Map.of(
                        "x-last-error",
                        "no",
                        "x-failure-kind",
                        "exhausted",
                        "x-failed-queue",
                        "q",
                        "x-failed-attempts",
                        4,
                        "x-failed-at",
                        1_700_000_000_000L,
                        "x-retry-count",
                        3,
                        "x-original-routing-key",
                        "first",
                        "x-original-exchange",
                        "x"))
                .build());

        assertThat(letter).hasToString("DeadLetter[m-1 from q after 4 attempts: no]");
        assertThat(letter.kind()).isEqualTo("exhausted");
        assertThat(letter.time()).contains(Instant.parse("2023-11-14T22:13:20Z"));
        assertThat(letter.replay().orElseThrow().headers())
                .isEqualTo(Map.of("x-original-routing-key", "first", "x-original-exchange", "x"));
    }
}
