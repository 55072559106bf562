package io.github.amqpcontract.otel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Sensitive;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A sensitive value is in no span's name, attributes, status or events. */
class SensitiveSpansTest extends TelemetryTest {
    private static final String PHONE = "447700900123";

    record Texted(@Sensitive String phone) {}

    sealed interface Change permits Joined {}

    record Joined(@Sensitive String phone) implements Change {}

    record FirstJoined(@Sensitive String mobile) {}

    record Name(String name) {}

    record Entry(String phone) {}

    record LocalEntry(@Sensitive String phone) {
        LocalEntry {
            if (!phone.startsWith("0")) {
                throw new IllegalArgumentException("not local: " + phone);
            }
        }
    }

    private static final Exchange PEOPLE = Exchange.topic("people");
    private static final Event<Texted> TEXTED = Event.of(PEOPLE, "texted.{phone}", Texted.class);
    private static final Subscription<Texted> TEXTS = TEXTED.consumedBy(queue("texts"));
    private static final Event<Joined> JOINED = Event.of(
            PEOPLE,
            "change.joined",
            Schema.of(Joined.class).version(2).upgrade(1, FirstJoined.class, SensitiveSpansTest::upgraded));
    private static final Subscription<Change> CHANGES =
            Event.of(PEOPLE, "change.any", Change.class).consumedBy(queue("changes"), "change.#");
    private static final Queue BOOK = Queue.classic("book").dropPoison();
    private static final Rpc<Name, Entry, Void> LOOK_UP = Rpc.of(BOOK, Name.class, Entry.class);
    private static final Contract CONTRACT = Contract.of(TEXTS, JOINED, CHANGES, LOOK_UP);

    private static Queue queue(String name) {
        return Queue.classic(name).retry(Retry.none()).deadLetterQueue();
    }

    private static Joined upgraded(FirstJoined first) {
        if (first.mobile().endsWith("x")) {
            throw new IllegalArgumentException("not a number: " + first.mobile());
        }
        return new Joined(first.mobile());
    }

    @BeforeEach
    void connectToThisContract() {
        client = broker.connect(telemetry.instrument(Client.builder(CONTRACT)));
    }

    @Override
    Worker.Builder worker() {
        return telemetry.instrument(Worker.builder(CONTRACT).partial());
    }

    @Test
    void notInAnExceptionOrARoutingKey() {
        broker.start(worker().handle(TEXTS, delivery -> {
            throw new IllegalStateException("cannot text", new NumberFormatException("bad " + delivery.payload()));
        }));

        client.publish(TEXTED, new Texted(PHONE)).getOrThrow();
        // The outbox sends a message in this form.
        client.publish(TEXTED.message(new Texted(PHONE)).encode().getOrThrow()).getOrThrow();

        assertThat(textOfSpans(6))
                .contains("bad Texted[phone=***]", "people:texted.{phone}")
                .doesNotContain(PHONE);
    }

    @Test
    void notInTheFailureOfAPublishThatReachedNoQueue() {
        broker.deleteQueue("texts");

        Throwable failure = client.publish(TEXTED, new Texted(PHONE)).toTry().getCause();

        assertThat(failure).hasMessageContaining("with key \"texted.***\"");
        assertThat(textOfSpans(1)).contains("texted.***").doesNotContain(PHONE);
    }

    @Test
    void notInTheFailureOfACallWhoseReplyIsInvalid() {
        broker.start(worker().serve(LOOK_UP, request -> Result.ok(new Entry(PHONE))));
        Rpc<Name, LocalEntry, Void> local = Rpc.of(BOOK, Name.class, LocalEntry.class);
        Client caller = broker.connect(telemetry.instrument(Client.builder(Contract.of(local))));

        Throwable failure =
                caller.call(local, new Name("Ada"), ofSeconds(20)).toTry().getCause();

        assertThat(failure).hasMessageContaining("not local: ***");
        assertThat(textOfSpans(2)).contains("not local: ***").doesNotContain(PHONE);
    }

    @Test
    void notWhenOnlyAnEarlierVersionOfOneCaseNamesItsField() {
        broker.start(worker().handle(CHANGES, delivery -> Handler.reject("unknown: " + delivery.payload())));

        for (String mobile : List.of(PHONE, PHONE + "x")) {
            broker.publish(Encoded.builder("people", "change.joined")
                    .body(("{\"mobile\":\"" + mobile + "\"}").getBytes(UTF_8))
                    .build());
        }

        assertThat(textOfSpans(3))
                .contains("unknown: Joined[phone=***]", "not a number: ***")
                .doesNotContain(PHONE);
        broker.awaitDepth("changes.dlq", 2);
        assertThat(broker.takeAll("changes.dlq"))
                .allSatisfy(letter -> assertThat(letter.headers().toString()).doesNotContain(PHONE));
    }

    private String textOfSpans(int count) {
        return eventually(exporter::getFinishedSpanItems, spans -> spans.size() == count).stream()
                .map(SensitiveSpansTest::textOf)
                .collect(Collectors.joining("\n"));
    }

    private static String textOf(SpanData span) {
        return span.getName()
                + span.getAttributes()
                + span.getStatus().getDescription()
                + span.getEvents().stream().map(event -> event.getAttributes()).toList();
    }
}
