package io.github.amqpcontract.interop;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A message fails twice on one side. The other side owes it exactly the two attempts that are left. */
class RetriesTest extends WithPeer {
    private static final Shared.Job JOB = new Shared.Job("j");

    private final List<Delivery<Shared.Job>> attempts = new CopyOnWriteArrayList<>();

    static List<Command<Shared.Job>> jobs() {
        return List.of(Shared.QUORUM_BACKOFF, Shared.CLASSIC_BACKOFF, Shared.QUORUM_REQUEUE, Shared.CLASSIC_REQUEUE);
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void javaFinishesWhatNodeBegan(Command<Shared.Job> job) throws Exception {
        String queue = job.queue().name();
        peer.declare();
        peer.run("{op: 'consume', queue: '" + queue + "', outcomes: [{retry: 'node failed'}], limit: 2}");
        peer.run("{op: 'publish', publisher: '" + queue + "', payload: {name: 'j'}, compression: 'gzip'}");
        peer.awaitSeen();
        JsonNode second = peer.awaitSeen();
        broker.awaitDepth(queue, 1);

        broker.start(Shared.worker().handle(job, this::fail));

        DeadLetter letter = broker.awaitDeadLetter(job);
        assertThat(attempts).extracting(Delivery::attempt).containsExactly(3, 4);
        assertThat(attempts).extracting(Delivery::routingKey).containsOnly(job.routingKey());
        assertThat(letter.attempts()).isEqualTo(4);
        assertThat(letter.reason()).isEqualTo("java failed");
        assertThat(letter.routingKey()).isEqualTo(job.routingKey());
        assertThat(letter.raw().contentEncoding()).contains("gzip");
        if (!job.equals(Shared.QUORUM_REQUEUE)) {
            assertThat(attempts.get(0).headers()).containsEntry("x-last-error", "node failed");
            assertThat(((Number) letter.raw().headers().get("x-first-failure-timestamp")).longValue())
                    .isEqualTo(second.at("/properties/headers/x-first-failure-timestamp")
                            .asLong());
        }
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void nodeFinishesWhatJavaBegan(Command<Shared.Job> job) throws Exception {
        CompletableFuture<Worker> worker = new CompletableFuture<>();
        worker.complete(broker.start(Shared.worker().handle(job, delivery -> {
            if (delivery.attempt() == 2) {
                worker.join().pause();
            }
            return fail(delivery);
        })));
        broker.client(Shared.CONTRACT)
                .publish(job.message(JOB).messageId("m-1").compression(Compression.DEFLATE))
                .getOrThrow();
        await().pollInterval(ofMillis(10)).atMost(ofSeconds(30)).until(() -> attempts.size() == 2);
        worker.join().close();

        peer.declare();
        peer.run("{op: 'consume', queue: '" + job.queue().name() + "', outcomes: [{retry: 'node failed'}]}");

        DeadLetter letter = broker.awaitDeadLetter(job);
        JsonNode third = peer.awaitSeen();
        assertThat(peer.rest()).as("the attempts after the third").hasSize(1);
        assertThat(third.at("/payload/name").asText()).isEqualTo("j");
        assertThat(letter.messageId()).contains("m-1");
        assertThat(letter.routingKey()).isEqualTo(job.routingKey());
        assertThat(letter.queue()).contains(job.queue().name());
        if (!job.equals(Shared.QUORUM_REQUEUE)) {
            assertThat(third.at("/properties/headers/x-retry-count").intValue()).isEqualTo(2);
            assertThat(third.at("/properties/headers/x-last-error").asText()).isEqualTo("java failed");
            assertThat(letter.reason()).contains("node failed");
        }
    }

    private Result<Void, HandlerError> fail(Delivery<Shared.Job> delivery) {
        attempts.add(delivery);
        return Handler.retry("java failed");
    }
}
