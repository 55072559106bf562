package io.github.amqpcontract.dlq;

import static io.github.amqpcontract.dlq.BillingLetters.DLQ;
import static io.github.amqpcontract.dlq.BillingLetters.letter;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queues that are long enough to be fetched in batches. Most drop a letter the first time that it is handed back. */
@AmqpTest
class LongQueueTest {
    private static final int COUNT = 400;
    private static final List<String> IDS =
            IntStream.range(0, COUNT).mapToObj(n -> "m" + n).toList();
    private static final Contract STRICT = Contract.of(Queue.quorum(DLQ).deliveryLimit(0), Queue.classic("billing"));

    static List<Contract> fetchesInBatchesAndLeavesTheOrderAsItWas() {
        return List.of(STRICT, Contract.of(Queue.classic(DLQ)));
    }

    @ParameterizedTest
    @MethodSource
    void fetchesInBatchesAndLeavesTheOrderAsItWas(Contract declaration, TestBroker broker) {
        fill(broker, declaration);
        List<Long> readyAtTheHundredth = new ArrayList<>();
        DeadLetterQueue dlq = BillingLetters.open(broker).onProgress((done, total) -> {
            if (done == 100) {
                readyAtTheHundredth.add(broker.depth(DLQ));
            }
        });

        assertThat(dlq.list(Selection.all()).getOrThrow().total()).isEqualTo(COUNT);

        assertThat(readyAtTheHundredth.get(0)).isLessThan(COUNT - 50);
        assertThat(ids(broker)).isEqualTo(IDS);
        assertThat(broker.depth(DLQ)).isEqualTo(COUNT);
    }

    @Test
    void anInterruptHandsBackNothingOfItsBatch(TestBroker broker) {
        fill(broker, STRICT);
        DeadLetterQueue dlq = BillingLetters.open(broker).onProgress((done, total) -> {
            if (done == 100) {
                Thread.currentThread().interrupt();
            }
        });

        String result = dlq.replay(Selection.all()).toString();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(result).contains("Stopped after 100 of 400 letters, 100 of them removed");
        assertThat(BillingLetters.takeIds(broker, "billing")).isEqualTo(IDS.subList(0, 100));
        assertThat(ids(broker)).containsExactlyInAnyOrderElementsOf(IDS.subList(100, COUNT));
    }

    @Test
    void aPurgeWhoseTestThrowsDeletesNothingMore(TestBroker broker) {
        fill(broker, STRICT);
        Selection broken = Selection.all().where(letter -> {
            if (letter.messageId().orElseThrow().equals("m100")) {
                throw new IllegalStateException("cannot decide");
            }
            return true;
        });

        assertThat(BillingLetters.open(broker).purge(broken).toString()).contains("100 of them removed");

        assertThat(ids(broker)).containsExactlyInAnyOrderElementsOf(IDS.subList(100, COUNT));
    }

    @Test
    void aPurgeOfAListingSparesWhatArrivedDuringIt(TestBroker broker) {
        fill(broker, STRICT);
        Report shown = BillingLetters.open(broker)
                .onProgress((done, total) -> {
                    if (done == 100) {
                        broker.publish(letter("late0").build());
                    }
                })
                .list(Selection.all()
                        .where(letter -> !letter.messageId().orElseThrow().endsWith("7")))
                .getOrThrow();

        assertThat(BillingLetters.open(broker)
                        .purge(shown.selection())
                        .getOrThrow()
                        .removed())
                .isEqualTo(360);

        assertThat(ids(broker)).hasSize(41).contains("late0").containsOnlyOnce("m7", "m397");
    }

    @Test
    void noAckCoversALetterThatCouldNotBeCopied(TestBroker broker) throws IOException {
        broker.declare(BillingLetters.CONTRACT);
        broker.publish(letter("huge").header("padding", "x".repeat(115 << 10)).build());
        fill(broker, BillingLetters.CONTRACT);

        Report report = BillingLetters.open(broker).replay(Selection.all()).getOrThrow();

        assertThat(report.removed()).isEqualTo(COUNT);
        assertThat(BillingLetters.takeIds(broker, DLQ)).containsExactly("huge");
        assertThat(broker.channel().messageCount("billing")).isEqualTo(COUNT);
    }

    @Test
    void removesNoLetterOfABatchWhoseCopiesAreUnconfirmed(TestBroker broker) {
        fill(broker, BillingLetters.CONTRACT);
        DeadLetterQueue dlq = BillingLetters.open(broker)
                .publishTimeout(ofSeconds(2))
                .onProgress((done, total) -> {
                    if (done == 100) {
                        broker.faults().withholdConfirms();
                    }
                });

        assertThat(dlq.replay(Selection.all()).isDefect()).isTrue();

        assertThat(BillingLetters.takeIds(broker, DLQ)).containsAll(IDS.subList(100, COUNT));
    }

    @Test
    void losesNothingWhenTheConnectionIsCutInABatch(TestBroker broker) {
        fill(broker, Contract.of(Queue.quorum(DLQ).deliveryLimit(1), Queue.classic("billing")));
        DeadLetterQueue dlq = BillingLetters.open(broker).onProgress((done, total) -> {
            if (done == 250) {
                broker.faults().cutConnections();
            }
        });

        assertThat(dlq.replay(Selection.all()).isDefect()).isTrue();

        Set<String> found = new HashSet<>();
        await().atMost(ofSeconds(30)).untilAsserted(() -> {
            found.addAll(BillingLetters.takeIds(broker, DLQ));
            found.addAll(BillingLetters.takeIds(broker, "billing"));
            assertThat(found).containsExactlyInAnyOrderElementsOf(IDS);
        });
    }

    @Test
    void holdsFewLettersAtATimeThatHaveBeenHandedBackBefore(TestBroker broker) throws IOException {
        fill(broker, Contract.of(Queue.quorum(DLQ).deliveryLimit(1), Queue.classic("billing")));
        Channel browser = broker.channel();
        List<Long> tags = new ArrayList<>();
        while (tags.size() < COUNT) {
            tags.add(browser.basicGet(DLQ, false).getEnvelope().getDeliveryTag());
        }
        for (long tag : tags) {
            browser.basicReject(tag, true);
        }
        broker.awaitDepth(DLQ, COUNT);
        DeadLetterQueue dlq = BillingLetters.open(broker).onProgress((done, total) -> {
            if (done == 200) {
                broker.faults().cutConnections();
            }
        });

        assertThat(dlq.replay(Selection.all()).isDefect()).isTrue();

        // Each letter is at its limit, so the broker drops those that the pass held.
        assertThat(broker.depth(DLQ) + broker.depth("billing")).isGreaterThanOrEqualTo(COUNT - 17);
    }

    @Test
    void endsWhenSomeoneElseEmptiesTheQueue(TestBroker broker) {
        fill(broker, STRICT);
        DeadLetterQueue dlq = BillingLetters.open(broker).onProgress((done, total) -> {
            if (done == 100) {
                try {
                    broker.channel().queuePurge(DLQ);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        });

        Report report = dlq.replay(Selection.all()).getOrThrow();

        assertThat(report.removed()).isBetween(100L, COUNT - 1L).isEqualTo(broker.depth("billing"));
    }

    @Test
    void anAutoDeleteQueueOutlivesAPass(TestBroker broker) {
        fill(broker, Contract.of(Queue.classic(DLQ).autoDelete()));

        assertThat(ids(broker)).isEqualTo(IDS);

        assertThat(BillingLetters.takeIds(broker, DLQ)).isEqualTo(IDS);
    }

    @Test
    void largeLettersInABatchOfSmallOnesKeepTheirBodies(TestBroker broker) {
        IntFunction<byte[]> body = n -> {
            byte[] bytes = new byte[n >= 100 && n < 112 ? 1 << 20 : 10];
            Arrays.fill(bytes, (byte) n);
            return bytes;
        };
        fill(broker, STRICT, n -> letter("m" + n).body(body.apply(n)).build());

        BillingLetters.open(broker).replay(Selection.all()).getOrThrow();

        List<Encoded> replayed = broker.takeAll("billing");
        assertThat(replayed).hasSize(COUNT);
        assertThat(IntStream.range(0, COUNT))
                .allMatch(n -> Arrays.equals(replayed.get(n).body(), body.apply(n)));
    }

    private static void fill(TestBroker broker, Contract contract) {
        fill(broker, contract, n -> letter("m" + n).build());
    }

    private static void fill(TestBroker broker, Contract contract, IntFunction<Encoded> letter) {
        broker.declare(contract);
        Client client = broker.client(Contract.of());
        IntStream.range(0, COUNT)
                .mapToObj(letter)
                .map(client::publishAsync)
                .toList()
                .forEach(sent -> sent.join().getOrThrow());
    }

    private static List<String> ids(TestBroker broker) {
        List<String> ids = new ArrayList<>();
        BillingLetters.open(broker)
                .forEach(Selection.all(), letter -> ids.add(letter.messageId().orElseThrow()))
                .getOrThrow();
        return ids;
    }
}
