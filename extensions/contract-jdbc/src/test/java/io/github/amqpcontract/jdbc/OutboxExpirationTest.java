package io.github.amqpcontract.jdbc;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The time that a message spends in the outbox counts toward its expiration. */
@AmqpTest
class OutboxExpirationTest extends DatabaseTest {
    @Test
    void anExpiredMessageIsNotSentAndItsKeyGoesOnWithTheTimeThatIsLeft(TestBroker broker) throws Exception {
        addAnHourAgo(entry(1).expiration(ofMinutes(59)), entry(2).expiration(ofHours(3)), entry(3));

        start(eager(broker.client(Bank.CONTRACT)));

        awaitBacklog(0, 0);
        assertThat(broker.takeAll("ledger"))
                .satisfiesExactly(
                        second -> assertThat(second.expiration().orElseThrow()).isBetween(ofMinutes(115), ofHours(2)),
                        third -> assertThat(third.expiration()).isEmpty());
        assertThat(column("SELECT last_error FROM amqp_outbox ORDER BY id"))
                .containsExactly("it expired in the outbox", null, null);
    }

    @Test
    void theClientsDefaultExpirationCountsFromTheAddToo(TestBroker broker) throws Exception {
        addAnHourAgo(entry(1), entry(2).expiration(ofHours(3)));

        start(eager(broker.connect(Client.builder(Bank.CONTRACT).defaultExpiration(ofMinutes(30)))));

        awaitBacklog(0, 0);
        assertThat(arrived(broker)).containsExactly("a2");
    }

    @Test
    void aScheduledMessagesExpirationCountsFromItsTime(TestBroker broker) throws Exception {
        commit(connection -> {
            outbox.add(connection, entry(1).delay(ofHours(1)).expiration(ofMinutes(30)))
                    .getOrThrow();
            outbox.add(connection, entry(2).delay(ofHours(2)).expiration(ofMinutes(30)))
                    .getOrThrow();
        });
        execute("UPDATE amqp_outbox_scheduled SET due_at = due_at - INTERVAL '2' HOUR");

        start(eager(broker.client(Bank.CONTRACT)));

        assertThat(broker.take("ledger", 1).get(0).messageId()).contains("a2");
        awaitBacklog(0, 0);
        assertThat(arrived(broker)).isEmpty();
    }

    @Test
    void anExpirationOfZeroIsRefusedSinceItCouldNeverGoOut() throws Exception {
        commit(connection -> assertThat(error(outbox.add(connection, entry(1).expiration(Duration.ZERO)))
                        .toString())
                .contains("expiration"));
    }

    private void addAnHourAgo(Outgoing<?>... messages) throws Exception {
        commit(connection -> {
            for (Outgoing<?> message : messages) {
                outbox.add(connection, message, "a").getOrThrow();
            }
        });
        execute("UPDATE amqp_outbox SET created_at = created_at - INTERVAL '1' HOUR");
    }

    private static Outgoing<Bank.Entry> entry(int number) {
        return Bank.entry(Bank.POSTED, "a", number);
    }
}
