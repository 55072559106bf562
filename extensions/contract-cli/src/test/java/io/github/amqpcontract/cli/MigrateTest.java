package io.github.amqpcontract.cli;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code migrate} as its user meets it. The slower corners are in {@link MigrateCases}. */
class MigrateTest extends MigrationBench {
    static final Event<Entry> PLACED = Event.of(Exchange.topic("orders"), "placed", Entry.class);
    static final Retry RETRY = Retry.ttlBackoff().maxRetries(1).initialDelay(ofSeconds(2));

    static final Queue OLD = Queue.classic("billing").retry(RETRY).deadLetterQueue();
    static final Queue BILLING =
            Queue.quorum("billing-2").maxLength(1_000_000).deadLetterQueue().replaces(OLD);

    public static final class Deployed {
        public static final Subscription<Entry> BILL = PLACED.consumedBy(BILLING);

        private Deployed() {}
    }

    private static final Subscription<Entry> BEFORE = PLACED.consumedBy(OLD);
    private static final Subscription<Entry> AFTER =
            PLACED.consumedBy(Queue.quorum("billing-2").maxLength(1_000_000).deadLetterQueue());

    @Test
    void aClassicQueueBecomesAQuorumQueueWithALimitUnderTrafficAndEachMessageIsHandledOnce() throws Exception {
        Client publisher = client(Contract.of(BEFORE), TopologyMode.DECLARE);
        Entry poison = new Entry("poison", 0);
        Entry retried = new Entry("retried", 0);
        Worker worker = start(Worker.builder(Contract.of(Deployed.class)).handle(Deployed.BILL, delivery -> {
            if (delivery.payload().equals(poison)) {
                return Handler.reject("not yet");
            }
            return delivery.payload().equals(retried) && delivery.attempt() == 1
                    ? Handler.retry("later")
                    : record.handle(delivery);
        }));
        Traffic traffic = new Traffic(publisher, "a", PLACED::message);
        publisher.publish(PLACED, poison).getOrThrow();
        publisher.publish(PLACED, retried).getOrThrow();

        CommandRun run = migrate("", "--yes");

        assertThat(run.code()).as(run.err()).isZero();
        assertThat(run.out()).contains("1. Switch 1 binding", "Moved 1 dead letter", "Deployed: migrated.");
        assertThat(names("queues")).containsExactlyInAnyOrder("billing-2", "billing-2.dlq");
        assertThat(names("exchanges")).doesNotContain("billing.dlx");
        assertThat(migrate("").out()).contains("nothing is left to migrate");

        worker.close();
        start(Worker.builder(Contract.of(AFTER)).handle(AFTER, record));
        replay("billing-2.dlq");
        List<Entry> sent = Stream.concat(traffic.stop().stream(), Stream.of(poison, retried))
                .toList();
        eventually(() -> assertThat(handled).containsExactlyInAnyOrderElementsOf(sent));
        assertThat(api.drift(Contract.of(AFTER)).getOrThrow()).isEmpty();
    }

    @Test
    void aDryRunAndAnAnswerOfNoShowThePlanAndChangeNothing() {
        client(Contract.of(BEFORE), TopologyMode.DECLARE)
                .publish(PLACED, new Entry("a", 1))
                .getOrThrow();
        Set<String> queues = names("queues");
        Set<String> exchanges = names("exchanges");

        CommandRun dry = migrate("", "--dry-run");
        CommandRun declined = migrate("n\n");

        assertThat(dry.code()).as(dry.err()).isZero();
        assertThat(dry.out()).contains("holds 1 ready message", "Delete queue \"billing-wait-2000ms\"");
        assertThat(declined.code()).isOne();
        assertThat(declined.out()).isEqualTo(dry.out());
        assertThat(names("queues")).isEqualTo(queues);
        assertThat(names("exchanges")).isEqualTo(exchanges);
    }

    private CommandRun migrate(String answer, String... options) {
        String[] arguments = Stream.concat(
                        Stream.of("migrate", Deployed.class.getName(), "--uri", uri, "--management", node.url()),
                        Stream.of(options))
                .toArray(String[]::new);
        return CommandRun.of(Map.of(), CommandRun.typing(answer), arguments);
    }
}
