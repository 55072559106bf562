package io.github.amqpcontract.client.rpc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownListener;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.confirm.PublishOutcome.Kind;
import io.github.amqpcontract.client.connection.Deadline;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PendingCallsTest {
    private static final PublishOutcome CONFIRMED = new PublishOutcome(Kind.CONFIRMED, "", true);

    private record SentRequest(Encoded message, BooleanSupplier wanted, Consumer<PublishOutcome> done) {}

    private final List<SentRequest> sent = new ArrayList<>();
    private final List<Object> onChannel = new ArrayList<>();
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private final PendingCalls calls = new PendingCalls(
            (request, deadline, replies, wanted, done) -> sent.add(new SentRequest(request, wanted, done)));

    @BeforeEach
    void listen() throws IOException {
        calls.listenOn((Channel) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Channel.class}, (channel, method, arguments) -> {
                    onChannel.add(arguments[arguments.length - 1]);
                    return null;
                }));
    }

    @AfterEach
    void cancelTimers() {
        calls.cancelAll();
    }

    @Test
    void aReplyMayOvertakeItsRequestsConfirmAndCountsOnce() throws IOException {
        SentRequest request = call("a", ofMinutes(5));

        reply(request);
        reply(request);
        request.done.accept(new PublishOutcome(Kind.CONNECTION_LOST, "", true));

        assertThat(answers).containsExactly("a replied");
    }

    @Test
    void aCallThatTimedOutIsNotSentAndIgnoresALateReply() throws Exception {
        SentRequest request = call("a", ofMillis(1));

        assertThat(answers.poll(ofSeconds(20).toNanos(), TimeUnit.NANOSECONDS)).isEqualTo("a TIMEOUT");
        reply(request);

        assertThat(request.wanted.getAsBoolean()).isFalse();
        assertThat(answers).isEmpty();
    }

    @Test
    void aClosedChannelEndsOnlyTheCallsThatAwaitAReplyOnIt() {
        call("confirmed", ofMinutes(5)).done.accept(CONFIRMED);
        SentRequest refused = call("refused", ofMinutes(5));
        SentRequest unsent = call("unsent", ofMinutes(5));

        ((ShutdownListener) onChannel.get(1)).shutdownCompleted(new ShutdownSignalException(false, false, null, null));
        refused.done.accept(new PublishOutcome(Kind.REFUSED, "", false));

        assertThat(answers).containsExactly("confirmed CONNECTION_LOST", "refused REFUSED");
        assertThat(unsent.wanted.getAsBoolean()).isTrue();
    }

    @Test
    void cancellingEndsCallsWhereverTheyAre() {
        call("confirmed", ofMinutes(5)).done.accept(CONFIRMED);
        SentRequest unsent = call("unsent", ofMinutes(5));

        calls.cancelAll();

        assertThat(answers).containsExactlyInAnyOrder("confirmed CLOSED", "unsent CLOSED");
        assertThat(unsent.wanted.getAsBoolean()).isFalse();
    }

    private SentRequest call(String name, Duration timeout) {
        calls.start(
                Encoded.builder("", "q").build(),
                Deadline.in(timeout),
                answer -> answers.add(name + " "
                        + (answer.isRight() ? "replied" : answer.getLeft().kind())));
        return sent.get(sent.size() - 1);
    }

    private void reply(SentRequest request) throws IOException {
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .correlationId(request.message.correlationId().orElseThrow())
                .build();
        ((DefaultConsumer) onChannel.get(0))
                .handleDelivery("", new Envelope(1, false, "", ""), properties, new byte[0]);
    }
}
