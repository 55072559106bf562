package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.JobQueue.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever a producer sends and whatever a handler does, the worker goes on. */
@AmqpTest
class HostileInputTest {
    private final JobQueue line = JobQueue.retrying(JobQueue.backoff(10).maxRetries(2));

    @Test
    void eachUndecodableBodyIsDeadLetteredAloneAndIntact(TestBroker broker) {
        List<byte[]> bodies = new ArrayList<>();
        Stream.of(
                        "",
                        "null",
                        "[]",
                        "{",
                        "{\"number\":1,\"text\":\"\"} x",
                        "{\"number\":-1,\"text\":\"\"}",
                        "{\"number\":1,\"text\":\"\",\"deep\":" + "[".repeat(100) + "]".repeat(100) + "}",
                        "{\"number\":1,\"text\":\"" + "x".repeat(2_000) + "\"}")
                .forEach(body -> bodies.add(body.getBytes(UTF_8)));
        bodies.add("{\"number\":1,\"text\":\"é\"}".getBytes(StandardCharsets.ISO_8859_1));
        RecordingHandler seen = new RecordingHandler();
        broker.start(line.worker(seen).limits(Limits.defaults().maxBodyBytes(1_000)));

        for (byte[] body : bodies) {
            broker.publish(line.raw(0).body(body).build());
            broker.publish(line.jobs(), job(7));
            DeadLetter letter = broker.awaitDeadLetter(line.jobs());
            assertThat(letter.raw().body()).isEqualTo(body);
            assertThat(letter.kind() + letter.attempts()).isEqualTo("invalid1");
            assertThat(letter.reason()).isNotBlank();
        }

        assertThat(seen.await(bodies.size()).numbers()).containsOnly(7);
    }

    @Test
    void bodiesAsOtherProducersWriteThemAreHandledAsCleanOnes(TestBroker broker) {
        RecordingHandler seen = new RecordingHandler();
        broker.start(line.worker(seen));
        byte[] windows = "\uFEFF{\r\n  \"number\": 1,\r\n  \"text\": \"\"\r\n}\r\n".getBytes(UTF_8);

        Stream.of("UTF-8", "utf8", "identity", "")
                .forEach(encoding ->
                        broker.publish(line.raw(1).contentEncoding(encoding).build()));
        Stream.of(null, "text/plain", "application/json; charset=utf-8")
                .forEach(type -> broker.publish(line.raw(1).contentType(type).build()));
        broker.publish(line.raw(1).body(windows).messageId(null).build());
        broker.publish(line.raw(1).contentEncoding("br").build());

        assertThat(broker.awaitDeadLetter(line.jobs()).reason()).contains("\"br\"");
        assertThat(seen.await(8).all()).extracting(Delivery::payload).containsOnly(job(1));
    }

    @Test
    @ExclusiveBroker
    void aBodyPastTheClientLibrarysOwnLimitIsDeadLetteredWithoutAReconnect(TestBroker broker) {
        JobQueue classic = JobQueue.on(Queue.classic("q").deadLetter(Exchange.fanout("out")));
        Contract contract =
                classic.contract().and(Contract.of(Binding.of(Exchange.fanout("out"), Queue.classic("letters"), "")));
        try (var limit = BrokerSettings.maxMessageSize(broker, 100 << 20)) {
            RecordingHandler seen = new RecordingHandler();
            List<Health> states = new CopyOnWriteArrayList<>();
            broker.start(Worker.builder(contract)
                    .handle(classic.jobs(), seen)
                    .heartbeat(ofSeconds(60))
                    .onHealth(states::add));

            broker.publish(classic.raw(0).body(new byte[64 << 20]).build());
            broker.publish(classic.jobs(), job(1));

            broker.awaitDepth("letters", 1);
            assertThat(seen.await(1).numbers()).containsExactly(1);
            assertThat(states).extracting(Health::state).containsOnly(State.RUNNING);
        }
    }

    @Test
    void forgedRetryHeadersCannotUnboundTheAttempts(TestBroker broker) {
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.retry("no"));
        broker.start(line.worker(seen));
        List<Object> forged = List.of(
                -5, Long.MIN_VALUE, Long.MAX_VALUE, "2", 1.5, true, List.of(1), new byte[] {1}, "k".repeat(300));

        for (Object value : forged) {
            Encoded.Builder message = line.raw(1).to("", "q");
            Stream.of(
                            "x-retry-count",
                            "x-original-routing-key",
                            "x-original-exchange",
                            "x-first-failure-timestamp",
                            "x-last-error",
                            "x-publish-sequence")
                    .forEach(name -> message.header(name, value));
            broker.publish(message.build());
        }

        // The text "2" is a well-formed first address, and no binding brings that.
        assertThat(broker.awaitDeadLetters(line.jobs(), forged.size()))
                .allSatisfy(letter -> assertThat(letter.reason())
                        .matches(letter.routingKey().equals("2") ? "no source on .*" : "no"));
        assertThat(seen.count()).isLessThanOrEqualTo(3 * forged.size());
    }

    @Test
    void propertiesThatWouldBreakACopyAreLeftOffIt(TestBroker broker) throws IOException {
        JobQueue slow = JobQueue.retrying(JobQueue.backoff(600_000).maxDelay(ofMinutes(10)));
        broker.start(slow.worker(delivery -> Handler.retry("no")));
        Channel channel = broker.channel();
        String user = URI.create(broker.directUri()).getUserInfo().replaceFirst(":.*", "");
        Map<String, Object> headers =
                new HashMap<>(Map.of("x-delivery-count", 7, "nested", Map.of("list", List.of(1, "a"))));
        headers.put("nothing", null);

        channel.basicPublish(
                "",
                "q",
                new AMQP.BasicProperties.Builder()
                        .userId(user)
                        .expiration("60000")
                        .deliveryMode(1)
                        .headers(headers)
                        .build(),
                slow.raw(1).build().body());

        Encoded copy = broker.take("q-wait-600000ms", 1).get(0);
        assertThat(copy.userId()).isEmpty();
        assertThat(copy.expiration()).contains(ofMinutes(10));
        assertThat(copy.isPersistent()).isTrue();
        assertThat(copy.headers())
                .containsEntry("x-original-user-id", user)
                .containsEntry("nested", Map.of("list", List.of(1, "a")))
                .containsKey("nothing");
        assertThat(copy.headers().get("x-delivery-count")).isNotEqualTo(7);
    }

    @Test
    void aHeaderTooDeepForTheClientLibraryArrivesAsBytes(TestBroker broker) {
        List<Map<String, Object>> arrived = new CopyOnWriteArrayList<>();
        broker.start(line.worker(delivery -> {
            arrived.add(delivery.headers());
            return Result.ok();
        }));
        Map<String, Object> ordinary = Map.ofEntries(
                Map.entry("deepest", nested(32)),
                Map.entry("numbers", List.of((byte) 1, (short) 2, 3, 4L, 5f, 6d, new BigDecimal("0.70"))),
                Map.entry("others", Arrays.asList(true, null, "é", Date.from(Instant.ofEpochSecond(8)))));

        broker.publish(line.raw(1)
                .contentEncoding("identity")
                .header("first", nested(33))
                .headers(ordinary)
                .header("last", nested(200))
                .build());

        broker.awaitIdle(line.queue());
        assertThat(arrived).hasSize(1);
        assertThat(arrived.get(0)).containsAllEntriesOf(ordinary);
        assertThat(List.of(arrived.get(0).get("first"), arrived.get(0).get("last")))
                .hasOnlyElementsOfType(byte[].class);
    }

    private static Object nested(int levels) {
        if (levels == 0) {
            return "bottom";
        }
        return levels % 2 == 0 ? List.of(nested(levels - 1)) : Map.of("in", nested(levels - 1));
    }

    @Test
    void headersThatTheBrokerHasPushedPastTheFrameSizeAreDeadLettered(TestBroker broker) throws IOException {
        broker.start(line.worker(new RecordingHandler()));
        Map<String, Object> passOn = Map.of(
                "x-message-ttl",
                0,
                "x-dead-letter-exchange",
                "",
                "x-dead-letter-routing-key",
                line.queue().name());
        broker.channel().queueDeclare("elsewhere", true, false, false, passOn);

        broker.publish(line.raw(1)
                .to("", "elsewhere")
                .header("huge", "x".repeat(130_900))
                .build());

        assertThat(broker.awaitDeadLetter(line.jobs()).reason()).contains("maxHeaderBytes");
    }

    @Test
    void headersThatNearlyFillAFrameStillLeaveAReadableDeadLetter(TestBroker broker) {
        broker.start(line.worker(new RecordingHandler()));

        broker.publish(line.raw(1)
                .header("huge", "x".repeat(130_700))
                .header("small", "kept")
                .build());

        DeadLetter letter = broker.awaitDeadLetter(line.jobs());
        assertThat(letter.reason()).contains("maxHeaderBytes");
        assertThat(letter.raw().headers()).containsEntry("small", "kept").containsEntry("x-dropped-headers", "huge");
    }

    @Test
    void whateverAHandlerDoesItsMessageIsDeadLettered(TestBroker broker) {
        List<Handler<Job>> handlers = List.of(
                delivery -> null,
                delivery -> Result.err(null),
                delivery -> Result.defect(null),
                delivery -> Handler.reject(null),
                delivery -> Handler.reject("é".repeat(500_000)),
                delivery -> Handler.reject("half a pair \uD83D and a NUL \0"),
                delivery -> {
                    throw new StackOverflowError();
                },
                delivery -> {
                    throw new OutOfMemoryError("not really");
                },
                delivery -> {
                    throw new InterruptedException();
                },
                delivery -> {
                    throw new Unprintable();
                },
                delivery -> {
                    Thread.currentThread().interrupt();
                    return Handler.retry("interrupted");
                });
        line.fill(broker, handlers.size());

        broker.start(line.worker(
                delivery -> handlers.get(delivery.payload().number()).handle(delivery),
                options -> options.concurrency(1)));

        assertThat(broker.awaitDeadLetters(line.jobs(), handlers.size())).allSatisfy(letter -> {
            assertThat(letter.reason()).isNotBlank().hasSizeLessThanOrEqualTo(1_024);
            assertThat(letter.attempts()).isBetween(1, 3);
        });
        broker.awaitIdle(line.jobs());
    }

    @Test
    @ExclusiveBroker
    void aMessagesTextCannotForgeALogLine(TestBroker broker) {
        try (var log = new CapturedLog()) {
            broker.start(line.worker(delivery -> {
                throw new IllegalStateException(delivery.payload().text());
            }));

            broker.publish(line.jobs()
                    .message(new Job(1, "a\nFORGED\u001b[2J"))
                    .messageId("b\nFORGED")
                    .encode()
                    .getOrThrow());

            broker.awaitDeadLetter(line.jobs());
            assertThat(log.text()).contains("Dead-lettering", "FORGED").doesNotContain("\nFORGED", "\u001b");
        }
    }

    private static final class Unprintable extends RuntimeException {
        private static final long serialVersionUID = 1;

        @Override
        public String getMessage() {
            throw new UnsupportedOperationException();
        }
    }
}
