package io.github.amqpcontract.jdbc.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class InFlightRowsTest {
    private final AtomicLong clock = new AtomicLong();
    private final DispatchProgress progress = new DispatchProgress(clock::get, Duration.ofMinutes(1));
    private final List<String> published = new ArrayList<>();
    private final List<CompletableFuture<Result<?, ?>>> answers = new ArrayList<>();
    private Runnable whilePublishing = () -> {};

    private final InFlightRows rows = new InFlightRows(
            (Client) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Client.class}, (client, publishAsync, arguments) -> {
                        whilePublishing.run();
                        published.add(((Encoded) arguments[0]).routingKey());
                        answers.add(new CompletableFuture<>());
                        return answers.get(answers.size() - 1);
                    }),
            progress);

    @Test
    void aKeysNextRowWaitsForTheConfirmAndHoldsUpNoOtherKey() throws InterruptedException {
        rows.start(sequence(1, 2));
        rows.start(sequence(3, 4));

        answer(1, Result.ok());
        answer(2, Result.ok());

        assertThat(published).containsExactly("1", "3", "4");
        assertThat(rows.finished()).extracting(RowSequence::leasedId).containsExactly(3L);
    }

    @Test
    void anAnswerForForgottenRowsDoesNotCountForTheirNextClaim() throws InterruptedException {
        rows.start(sequence(1, 2));
        rows.forgetAll();
        rows.start(sequence(1, 2));

        answer(0, Result.ok());

        assertThat(published).containsExactly("1", "1");
        assertThat(rows.finished()).isEmpty();
    }

    @Test
    void windingDownPublishesNothingFurtherAndFinishesAll() throws InterruptedException {
        rows.start(sequence(1, 2));
        rows.start(sequence(3));
        answers.get(0).complete(Result.ok());

        rows.windDown(Duration.ofMillis(50));

        assertThat(published).containsExactly("1", "3");
        assertThat(rows.finished()).extracting(each -> each.confirmed).containsExactlyInAnyOrder(1, 0);
    }

    @Test
    void aClientThatHoldsTheThreadShowsForAsLongAsItDoes() {
        List<String> troubles = new ArrayList<>();
        whilePublishing = () -> {
            clock.addAndGet(DispatchProgress.PATIENCE.toNanos());
            progress.loopTrouble().ifPresent(troubles::add);
        };

        rows.start(sequence(1));

        assertThat(troubles).containsExactly("the dispatcher has waited 5 s for its client to take a message");
        assertThat(progress.loopTrouble()).isEmpty();
    }

    private void answer(int publish, Result<?, ?> result) throws InterruptedException {
        answers.get(publish).complete(result);
        rows.await(0);
    }

    private static RowSequence sequence(int... ids) {
        return new RowSequence(
                Arrays.stream(ids)
                        .mapToObj(id -> new ClaimedRow(
                                id,
                                0,
                                0,
                                Result.ok(Encoded.builder("", Integer.toString(id))
                                        .build()),
                                0))
                        .toList(),
                ids.length);
    }
}
