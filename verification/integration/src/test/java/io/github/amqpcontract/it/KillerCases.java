package io.github.amqpcontract.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.it.CrashingService.Place;
import io.github.amqpcontract.it.Ledger.Shape;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerUser;
import io.github.amqpcontract.testkit.TestBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One or two entries in 400 halt the JVM that handles them. They alone are dead-lettered, and every account's order holds. */
@AmqpTest
@Timeout(value = 8, unit = TimeUnit.MINUTES)
class KillerCases {
    /** Two returns before a message is watched, ten noted crashes, and a few that strike before a note is due. */
    private static final int CRASHES_WITH_NOTES = 16;

    private static final int CRASHES_BY_THE_BROKERS_COUNT = 24;

    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
            shape,              place,        killers, earlier limit, may keep notes, processes
            SIXTEEN_PARTITIONS, HANDLER,      1,       false,         true,           1
            FOUR_PARTITIONS,    HANDLER,      1,       true,          false,          1
            ORDERED,            KEY_FUNCTION, 1,       true,          true,           1
            PLAIN,              HANDLER,      1,       true,          true,           1
            BATCHED,            HANDLER,      1,       false,         true,           1
            CLASSIC,            HANDLER,      2,       false,         true,           1
            """)
    void onlyKillersAreDeadLettered(
            Shape shape,
            Place place,
            int killers,
            boolean earlierLimit,
            boolean mayKeepNotes,
            int processes,
            TestBroker broker)
            throws Exception {
        assertOnlyKillersDie(broker, shape, place, killers, earlierLimit, mayKeepNotes, processes);
    }

    /** These start some hundreds of JVMs, so only {@code ./run worker all} runs them. */
    @Tag("exhaustive")
    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
            shape,              place,        killers, earlier limit, may keep notes, processes
            PLAIN,              HANDLER,      1,       false,         true,           1
            ORDERED,            HANDLER,      1,       false,         true,           1
            FOUR_PARTITIONS,    HANDLER,      1,       false,         true,           1
            CLASSIC,            HANDLER,      1,       false,         true,           1
            ORDERED_CLASSIC,    HANDLER,      1,       false,         true,           1
            ORDERED,            HANDLER,      1,       true,          true,           1
            FOUR_PARTITIONS,    HANDLER,      1,       true,          true,           1
            SIXTEEN_PARTITIONS, HANDLER,      1,       true,          true,           1
            BATCHED,            HANDLER,      1,       true,          true,           1
            FOUR_PARTITIONS,    HANDLER,      2,       false,         true,           1
            ORDERED,            HANDLER,      2,       true,          true,           1
            PLAIN,              HANDLER,      2,       true,          true,           1
            ORDERED,            KEY_FUNCTION, 1,       false,         true,           1
            ORDERED,            KEY_FUNCTION, 1,       true,          false,          1
            PLAIN,              HANDLER,      1,       false,         false,          1
            ORDERED,            HANDLER,      1,       false,         false,          1
            FOUR_PARTITIONS,    HANDLER,      1,       false,         false,          1
            PLAIN,              HANDLER,      1,       true,          false,          1
            ORDERED,            HANDLER,      1,       true,          false,          1
            SIXTEEN_PARTITIONS, HANDLER,      1,       true,          false,          1
            BATCHED,            HANDLER,      1,       true,          false,          1
            FOUR_PARTITIONS,    HANDLER,      1,       false,         true,           2
            ORDERED,            HANDLER,      1,       true,          true,           2
            """)
    void onlyKillersAreDeadLetteredInFurtherCombinations(
            Shape shape,
            Place place,
            int killers,
            boolean earlierLimit,
            boolean mayKeepNotes,
            int processes,
            TestBroker broker)
            throws Exception {
        assertOnlyKillersDie(broker, shape, place, killers, earlierLimit, mayKeepNotes, processes);
    }

    private static void assertOnlyKillersDie(
            TestBroker broker,
            Shape shape,
            Place place,
            int count,
            boolean earlierLimit,
            boolean mayKeepNotes,
            int replicas)
            throws Exception {
        List<Integer> killers = IntStream.range(50, 50 + count).boxed().toList();
        try (var service = new CrashingService(shape, place, killers)) {
            if (earlierLimit) {
                service.ledger.declareWithEarlierLimit(broker);
                service.neighbour.declareWithEarlierLimit(broker);
            }
            service.ledger.fill(broker, 400);
            service.neighbour.fill(broker, 400);

            String uri = mayKeepNotes ? broker.directUri() : leastPrivileged(broker, service);
            int crashes = service.supervise(broker, uri, mayKeepNotes, replicas);

            assertThat(crashes)
                    .isLessThanOrEqualTo(
                            killers.size() * (mayKeepNotes ? CRASHES_WITH_NOTES : CRASHES_BY_THE_BROKERS_COUNT));
            for (Ledger each : List.of(service.ledger, service.neighbour)) {
                broker.start(each.worker(delivery -> Result.ok()));
            }
            assertThat(service.ledger.assertAllBookedBut(broker, killers.toArray(Integer[]::new)))
                    .extracting(DeadLetter::kind)
                    .containsOnly("crashed");
            service.neighbour.assertAllBookedBut(broker);
        }
    }

    /** The URI of a user with just what docs/brokers.md demands of a worker whose queues have no retries. */
    private static String leastPrivileged(TestBroker broker, CrashingService service) {
        List<String> queues = new ArrayList<>(service.ledger.queueNames());
        queues.addAll(service.neighbour.queueNames());
        return new BrokerUser(broker)
                .grant(List.of(), List.of("ledger.dlx", "neighbour.dlx"), queues)
                .uri();
    }
}
