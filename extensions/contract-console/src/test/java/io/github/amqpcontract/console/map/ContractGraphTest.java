package io.github.amqpcontract.console.map;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Topology;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ContractGraphTest {
    record LedgerPosting(String account) {}

    @Test
    void drawsPartitionsDelaysAndFailuresAsPartOfWhatTheyServe() {
        Event<LedgerPosting> posted = Event.of(Exchange.topic("bank"), "posted", LedgerPosting.class)
                .partitionedBy("account")
                .delayable(Duration.ofMinutes(1));
        Topology topology = Contract.of(
                        posted.consumedBy(Queue.quorum("ledger").partitions(2).deadLetterQueue()),
                        posted.consumedBy(
                                Queue.quorum("audit").retry(Retry.ttlBackoff()).deadLetterQueue()),
                        posted.consumedBy(Queue.perInstance("cache")))
                .check()
                .getOrThrow();

        ContractGraph graph = new ContractGraph(topology);

        assertThat(graph.nodes())
                .extracting(node -> node.title() + ": " + node.detail())
                .containsExactlyInAnyOrder(
                        "LedgerPosting: event",
                        "bank: topic exchange",
                        "bank, delayed: not due yet",
                        "ledger: 2 partitions",
                        "audit: quorum queue",
                        "cache: one queue for each worker");
        assertThat(graph.edges()).hasSize(6);
        assertThat(graph.deadLetterQueues()).containsExactlyInAnyOrder("ledger.dlq", "audit.dlq");
        assertThat(graph.queues().stream().flatMap(MappedQueue::all).map(Queue::name))
                .contains("ledger.partition-0", "ledger.partition-1", "audit-wait-1000ms")
                .containsAll(
                        topology.delayQueues(posted).stream().map(Queue::name).toList())
                .isSubsetOf(topology.queues().stream().map(Queue::name).toList());
    }

    @Test
    void aSharedDeadLetterQueueHasACardOfItsOwnAndCountsAgainstNoOtherQueue() {
        Exchange failures = Exchange.fanout("failures");
        Event<LedgerPosting> posted = Event.of(Exchange.topic("bank"), "posted", LedgerPosting.class);

        ContractGraph graph = new ContractGraph(Contract.of(
                        posted.consumedBy(Queue.quorum("ledger").deadLetter(failures)),
                        posted.consumedBy(Queue.quorum("audit").deadLetter(failures)),
                        Binding.of(failures, Queue.quorum("failed"), ""))
                .check()
                .getOrThrow());

        assertThat(graph.queues()).allMatch(card -> card.dead().isEmpty());
        assertThat(graph.nodes())
                .extracting(node -> node.id() + ": " + node.detail())
                .contains("queue:failed: dead letters");
        assertThat(graph.deadLetterQueues()).containsExactly("failed");
    }

    @Test
    void showsADeadLetterQueueThatHasAHandlerAndDoesNotReadIt() {
        Exchange failures = Exchange.topic("failures");
        Event<LedgerPosting> posted = Event.of(Exchange.topic("bank"), "posted", LedgerPosting.class);

        ContractGraph graph = new ContractGraph(Contract.of(
                        posted.consumedBy(Queue.quorum("ledger").deadLetter(failures)),
                        Event.of(failures, "posted", LedgerPosting.class)
                                .consumedBy(Queue.quorum("repairs").dropPoison()))
                .check()
                .getOrThrow());

        assertThat(graph.edges())
                .contains(new ContractGraph.GraphEdge("queue:ledger", "exchange:failures", "dead letters", true));
        assertThat(graph.deadLetterQueues()).isEmpty();
    }
}
