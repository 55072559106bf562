package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TimeAndFlowExportTest {
    public record Entry(String account, String branch) {}

    private static final Event<Entry> ENTRY = Event.of(Exchange.topic("bank"), "entry", Entry.class)
            .partitionedBy("account")
            .delayable(Duration.ofDays(1));

    private static Contract ledger(Event<Entry> event, int partitions) {
        return Contract.of(
                event.consumedBy(Queue.quorum("ledger").partitions(partitions).deadLetterQueue()),
                event.consumedBy(Queue.perInstance("cache")));
    }

    @Test
    void anotherCountOfPartitionsOrAnotherKeyIsBreakingAndAShorterDelayIsNot() {
        Baseline released = Baseline.parse(AsyncApi.of(ledger(ENTRY, 8)).yaml().getOrThrow())
                .getOrThrow();

        assertThat(released.diff(ledger(ENTRY, 8)).getOrThrow()).isEmpty();
        assertThat(released.diff(ledger(ENTRY, 16)).getOrThrow())
                .anyMatch(change -> change.isBreaking() && change.toString().contains("from 8 partitions to 16"));
        assertThat(released.diff(ledger(ENTRY.partitionedBy("branch"), 8)).getOrThrow())
                .singleElement()
                .matches(Change::isBreaking);
        assertThat(released.diff(ledger(ENTRY.delayable(Duration.ofHours(1)), 8))
                        .getOrThrow())
                .isNotEmpty()
                .noneMatch(Change::isBreaking);
    }

    @Test
    void theDocumentAndTheDiagramShowThemAsTheContractDoes() {
        assertThat(AsyncApi.of(ledger(ENTRY, 8)).yaml().getOrThrow())
                .contains(
                        "x-amqp-partitions: 8",
                        "x-amqp-per-instance: true",
                        "x-amqp-longest-delay: \"PT24H\"",
                        "x-amqp-partition-key: \"account\"");
        assertThat(Diagram.mermaid(ledger(ENTRY, 8)).getOrThrow())
                .contains("quorum queue in 8 partitions", "queue for each worker", "delayable event by account")
                .doesNotContain("250ms", "partition-0");
    }
}
