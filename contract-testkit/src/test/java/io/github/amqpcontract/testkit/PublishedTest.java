package io.github.amqpcontract.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.client.Client;
import java.util.List;
import org.junit.jupiter.api.Test;

@AmqpTest
class PublishedTest {
    record Note(String topic) {}

    record Audit(int entries) {}

    private static final Exchange NOTES = Exchange.topic("notes");
    private static final Event<Note> NOTED =
            Event.of(NOTES, "note.{topic}", Note.class).allowUnrouted();
    private static final Event<Audit> AUDITED =
            Event.of(NOTES, "note.audit", Audit.class).allowUnrouted();
    private static final Event<Note> LOST = Event.of(NOTES, "lost", Note.class).externalConsumers();

    @Test
    void givesARoutesConfirmedPayloadsInOrderUntilTheyAreForgotten(TestBroker broker) {
        Client client = broker.client(Contract.of(NOTED, AUDITED, LOST));
        client.publish(NOTED, new Note("a")).getOrThrow();
        client.publish(AUDITED, new Audit(1)).getOrThrow();
        broker.publish(NOTED, new Note("b"));
        broker.publish(Encoded.builder("notes", "note.c")
                .body(new byte[] {'?'})
                .mandatory(false)
                .build());
        assertThat(client.publish(LOST, new Note("unroutable")).isDefect()).isTrue();

        assertThat(broker.published(NOTED)).containsExactly(new Note("a"), new Note("b"));
        assertThat(broker.published(AUDITED)).containsExactly(new Audit(1));
        assertThat(broker.published(LOST)).isEmpty();

        broker.forgetPublished();
        assertThat(broker.published(NOTED)).isEmpty();
    }

    @Test
    void refusesToGiveAPartOfWhatWasPublished() {
        PublishedMessages log = new PublishedMessages();
        Encoded large =
                Encoded.builder("notes", "note.a").body(new byte[1 << 20]).build();
        for (int i = 0; i < 33; i++) {
            log.add(large, true).run();
        }

        assertThatThrownBy(() -> log.of(NOTED, NOTED.schema(), List.of())).hasMessageContaining("32 MB");
    }
}
