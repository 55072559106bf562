package io.github.amqpcontract.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Subscription;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SourceMatcherTest {
    public record Charge(String region) {}

    private static final Exchange PAYMENTS = Exchange.topic("payments");
    private static final Queue BILL = Queue.quorum("bill").deadLetterQueue();
    private static final Event<Charge> CHARGED = Event.of(PAYMENTS, "charge.{region}", Charge.class);
    private static final Subscription<Charge> CHARGES = CHARGED.consumedBy(BILL);

    @Test
    void aLoneSourceGetsNothingThatAnotherReleaseBoundToItsQueue() {
        assertThat(sourceOf(to("payments", "charge.eu"), CHARGES)).contains(CHARGES);

        assertThat(List.of(to("payments", "refund.eu"), to("refunds", "charge.eu"), to("", "bill")))
                .allSatisfy(message -> assertThat(sourceOf(message, CHARGES)).isEmpty());
    }

    @Test
    void aCopyIsJudgedByWhereItWasFirstPublished() {
        assertThat(sourceOf(copyOf("charge.eu"), CHARGES)).contains(CHARGES);
        assertThat(sourceOf(copyOf("charge.eu").header("x-original-exchange", "payments"), CHARGES))
                .contains(CHARGES);

        assertThat(sourceOf(copyOf("refund.eu"), CHARGES)).isEmpty();
        assertThat(sourceOf(copyOf("charge.eu").header("x-original-exchange", "refunds"), CHARGES))
                .isEmpty();
    }

    @Test
    void aLoneSourceGetsWhatAnyBindingOrAlternateOfTheContractBrings() {
        Exchange legacy = Exchange.fanout("legacy");
        Part[] parts = {
            CHARGES,
            Binding.of(PAYMENTS, BILL, "old.#"),
            Binding.between(legacy, PAYMENTS, ""),
            Binding.between(PAYMENTS, legacy, "echo"),
            Exchange.direct("front").alternate(PAYMENTS)
        };

        assertThat(List.of(
                        to("payments", "old.charge.eu"),
                        to("legacy", "charge.eu"),
                        to("front", "charge.eu"),
                        to("payments", "audit").header("CC", List.of("charge.eu"))))
                .allSatisfy(message -> assertThat(sourceOf(message, parts)).contains(CHARGES));
        assertThat(List.of(to("legacy", "refund.eu"), to("elsewhere", "echo")))
                .allSatisfy(message -> assertThat(sourceOf(message, parts)).isEmpty());
    }

    @Test
    void aLoneSourceOnAnExistingQueueGetsEverything() {
        Subscription<Charge> theirs =
                CHARGED.consumedBy(Queue.quorum("bill").existing().dropPoison());

        assertThat(sourceOf(to("refunds", "refund.eu"), theirs)).contains(theirs);
    }

    @Test
    void aFanoutSubscriptionGetsAnyKeyButOnlyFromItsExchange() {
        Subscription<Charge> all =
                Event.of(Exchange.fanout("charges"), "", Charge.class).consumedBy(BILL);

        assertThat(sourceOf(to("charges", "any.key"), all)).contains(all);
        assertThat(sourceOf(to("refunds", ""), all)).isEmpty();
    }

    @Test
    void aHeaderFilterIsApplied() {
        Subscription<Charge> any =
                Event.of(Exchange.headers("h"), "", Charge.class).consumedBy(BILL);
        Subscription<Charge> both = any.matchAll(Map.of("kind", "charge", "version", 2));
        Subscription<Charge> either = any.matchAny(Map.of("kind", "charge", "version", 2));

        assertThat(sourceOf(to("h", "").header("kind", "charge").header("version", 2L), both))
                .contains(both);
        assertThat(sourceOf(to("h", "").header("kind", "refund").header("version", 2), both))
                .isEmpty();
        assertThat(sourceOf(to("h", "").header("version", 2), either)).contains(either);
        assertThat(sourceOf(to("h", "").header("kind", "refund"), either)).isEmpty();
    }

    @Test
    void aCommandAlsoComesByItsQueuesNameOrThroughABridgeThatOnlyItsSenderKnows() {
        Command<Charge> charge = Command.of(Exchange.fanout("billing"), "charge.{region}", BILL, Charge.class);

        assertThat(sourceOf(to("sales", "charge.eu"), charge)).contains(charge);
        assertThat(sourceOf(to("", "bill"), charge)).contains(charge);
        assertThat(sourceOf(to("sales", "refund.eu"), charge)).isEmpty();
    }

    @Test
    void aCommandToItsQueueGetsOnlyWhatIsSentThere() {
        Command<Charge> charge = Command.of(BILL, Charge.class);

        assertThat(sourceOf(to("", "bill"), charge)).contains(charge);
        assertThat(sourceOf(copyOf("bill"), charge)).contains(charge);
        assertThat(sourceOf(to("payments", "bill"), charge)).isEmpty();
        assertThat(sourceOf(copyOf("refund.eu"), charge)).isEmpty();
    }

    @Test
    void aSourceOnADeadLetterQueueGetsALetterThatTheBrokerKeyedByItsQueue() {
        Exchange failed = Exchange.topic("failed");
        Subscription<Charge> letters =
                Event.of(failed, "charge.{region}", Charge.class).consumedBy(BILL);
        Subscription<Charge> first = CHARGED.consumedBy(Queue.quorum("first").deadLetter(failed));

        assertThat(sourceOf(to("failed", "first"), letters, first)).contains(letters);
    }

    @Test
    void amongSeveralSourcesAKeyAloneDoesNotChooseASubscription() {
        Subscription<Charge> voids = Event.of(PAYMENTS, "void", Charge.class).consumedBy(BILL);
        Binding upstream = Binding.between(Exchange.fanout("legacy"), PAYMENTS, "");

        assertThat(sourceOf(to("legacy", "void"), CHARGES, voids, upstream)).contains(voids);
        assertThat(sourceOf(to("refunds", "void"), CHARGES, voids, upstream)).isEmpty();
    }

    private static Encoded.Builder to(String exchange, String key) {
        return Encoded.builder(exchange, key);
    }

    private static Encoded.Builder copyOf(String firstKey) {
        return to("", "bill").header("x-original-routing-key", firstKey);
    }

    private static Optional<Source<?>> sourceOf(Encoded.Builder message, Part... parts) {
        return Contract.of(parts).check().getOrThrow().sourceOf("bill", message.build());
    }
}
