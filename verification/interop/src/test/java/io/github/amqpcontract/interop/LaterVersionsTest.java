package io.github.amqpcontract.interop;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From 3.0.0-beta.8, TypeScript gives a quorum queue with three immediate retries a delivery limit of four. */
class LaterVersionsTest extends WithPeer {
    @ParameterizedTest(name = "beta.8: {0}, Java states the limit: {1}, Java declares first: {2}")
    @CsvSource({"true, false, false", "true, true, false", "true, true, true", "false, true, false"})
    void bothStartAndNodeHasTheOneAttemptThatJavaLeft(boolean later, boolean stated, boolean javaFirst)
            throws Exception {
        Command<Shared.Job> job =
                stated ? Shared.job(Shared.QUORUM_REQUEUE.queue().deliveryLimit(4)) : Shared.QUORUM_REQUEUE;
        Contract contract = Contract.of(job, Shared.FAILED_JOBS).compatibleWithTypeScript();
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        CompletableFuture<Worker> worker = new CompletableFuture<>();
        if (later) {
            peer.limitRequeues();
        }
        if (!javaFirst) {
            peer.declare();
        }
        worker.complete(broker.start(Worker.builder(contract).handle(job, delivery -> {
            if (delivery.attempt() == 3) {
                worker.join().pause();
            }
            attempts.add(delivery.attempt());
            return Handler.retry("java failed");
        })));
        peer.declare();

        peer.run("{op: 'publish', publisher: 'quorum-requeue', payload: {name: 'j'}}");
        await().pollInterval(ofMillis(10)).atMost(ofSeconds(30)).until(() -> attempts.size() == 3);
        worker.join().close();
        peer.run("{op: 'consume', queue: 'quorum-requeue', outcomes: [{retry: 'node failed'}]}");

        broker.awaitDeadLetter(job);
        assertThat(attempts).containsExactly(1, 2, 3);
        assertThat(peer.rest()).as("Node's attempts").hasSize(1);
    }
}
