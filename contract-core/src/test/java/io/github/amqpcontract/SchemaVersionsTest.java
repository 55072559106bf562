package io.github.amqpcontract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.wire.MessageCopy;
import io.github.amqpcontract.wire.MessageVersion;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaVersionsTest {
    public record CustomerV1(
            @NotBlank String name, @Header("shop") String shop) {}

    public record Customer(
            @Size(max = 8) String first,
            String last,
            @Header("tenant") String tenant) {}

    private static final Schema<Customer> CUSTOMER =
            Schema.of(Customer.class).version(3).upgrade(1, CustomerV1.class, SchemaVersionsTest::split);
    private static final Customer ADA = new Customer("Ada", "Byron", "acme");
    private static final Exchange CRM = Exchange.topic("crm");

    private static Customer split(CustomerV1 old) {
        String[] names = old.name().split(" ", -1);
        return new Customer(names[0], names[1], old.shop());
    }

    private static Encoded.Builder old(String name) {
        return Encoded.builder("crm", "customer")
                .body(("{\"name\":\"" + name + "\"}").getBytes(UTF_8))
                .header("shop", "acme");
    }

    private static Encoded current() {
        return CUSTOMER.encode(ADA, Limits.defaults()).getOrThrow();
    }

    private static String refusal(Result<?, ?> result) {
        assertThat(result).isInstanceOf(Result.Err.class);
        return ((Result.Err<?, ?>) result).error().toString();
    }

    @Test
    void writesItsVersionAndLeavesVersionOneUnmarked() {
        assertThat(current().headers()).containsEntry("x-amqp-contract-version", 3);
        assertThat(CUSTOMER.decode(current()).getOrThrow()).isEqualTo(ADA);
        assertThat(Schema.of(Customer.class)
                        .encode(ADA, Limits.defaults())
                        .getOrThrow()
                        .headers())
                .containsOnlyKeys("tenant");
    }

    @Test
    void upgradesTheBodyAndTheTypedHeadersOfAMessageWithNoVersion() {
        assertThat(CUSTOMER.decode(old("Ada Byron").build()).getOrThrow()).isEqualTo(ADA);
    }

    @Test
    void validatesBeforeAndAfterTheUpgrade() {
        assertThat(refusal(CUSTOMER.decode(old(" ").build()))).contains("name: ", "(in version 1)");
        assertThat(refusal(CUSTOMER.decode(old("Annabella Milbanke").build())))
                .contains("first: ", "(after the upgrade from version 1)");
    }

    @Test
    void anUpgradeThatThrowsOrGivesNullMakesTheMessageInvalid() {
        assertThat(refusal(CUSTOMER.decode(old("Ada").build())))
                .contains("the upgrade from version 1 threw java.lang.ArrayIndexOutOfBoundsException");
        assertThat(refusal(Schema.of(Customer.class)
                        .version(2)
                        .upgrade(1, CustomerV1.class, old -> null)
                        .decode(old("Ada").build())))
                .contains("null", "after the upgrade from version 1");
    }

    @Test
    void refusesAnUnknownVersionByNameThoughItsBodyWouldFit() {
        assertThat(refusal(CUSTOMER.decode(
                        MessageVersion.stamp(current().toBuilder(), 2).build())))
                .contains("of version 2", "knows only 1, 3", "Add upgrade(2");
        assertThat(refusal(Schema.of(Customer.class).decode(current())))
                .contains("of version 3", "knows only 1", "Deploy a reader");
        assertThat(refusal(Schema.of(Customer.class)
                        .version(3)
                        .decode(MessageVersion.stamp(current().toBuilder(), 1).build())))
                .contains("of version 1, as it has no version header");
    }

    static Stream<Object> spellingsOfThree() {
        return Stream.of(3L, (byte) 3, 3.0, "3", " 3\r\n", "3.0");
    }

    @ParameterizedTest
    @MethodSource("spellingsOfThree")
    void readsTheVersionAsOtherProducersSendIt(Object version) {
        Encoded message =
                current().toBuilder().header(MessageVersion.HEADER, version).build();

        assertThat(CUSTOMER.decode(message).getOrThrow()).isEqualTo(ADA);
    }

    static Stream<Object> noVersions() {
        return Stream.of(0, -3, 3.5, "v3", "", true, "1e999999999", (1L << 32) + 3, List.of(3), new byte[] {3});
    }

    @ParameterizedTest
    @MethodSource("noVersions")
    void neverGuessesAtAHeaderThatIsNoVersion(Object version) {
        Encoded message =
                current().toBuilder().header(MessageVersion.HEADER, version).build();

        assertThat(refusal(CUSTOMER.decode(message))).contains("must be a whole number from 1");
    }

    @Test
    void upgradesFromAnotherFormatAndPassesLeniencyOn() {
        record Count(int count) {}
        Schema<Count> counts = Schema.of(Count.class)
                .version(3)
                .upgrade(1, Schema.text(), text -> new Count(text.length()))
                .upgrade(2, Count.class, count -> count);
        Encoded.Builder message = Encoded.builder("", "").body("{\"count\":\"5\"}".getBytes(UTF_8));

        assertThat(counts.decode(message.build()).getOrThrow()).isEqualTo(new Count(13));
        Encoded second = MessageVersion.stamp(message, 2).build();
        assertThat(refusal(counts.decode(second))).contains("count");
        assertThat(counts.lenient().decode(second).getOrThrow()).isEqualTo(new Count(5));
    }

    @Test
    void plainBytesReadEveryVersionAndPassItOn() {
        byte[] body = Schema.bytes().decode(current()).getOrThrow();

        assertThat(Event.of(CRM, "copy", Schema.bytes())
                        .message(body)
                        .header(MessageVersion.HEADER, 3)
                        .encode()
                        .getOrThrow()
                        .headers())
                .containsEntry(MessageVersion.HEADER, 3);
    }

    @Test
    void aCopiedHeaderDoesNotChangeTheVersionOfATypedMessage() {
        assertThat(Event.of(CRM, "customer", Customer.class)
                        .message(ADA)
                        .header(MessageVersion.HEADER, 3)
                        .encode()
                        .getOrThrow()
                        .headers())
                .doesNotContainKey(MessageVersion.HEADER);
    }

    @Test
    void aCopyWithNoRoomForAllItsHeadersKeepsTheVersion() {
        Encoded.Builder crowded = current().toBuilder();
        for (int i = 0; i < 1_000; i++) {
            crowded.header("h" + i, true);
        }

        assertThat(MessageCopy.renewal(crowded.build(), Queue.classic("q"), 0, false, 4_096)
                        .headers())
                .containsKey("x-dropped-headers")
                .containsEntry(MessageVersion.HEADER, 3);
    }

    @Test
    void senselessVersionsAreErrorsOfTheContractAndOfEveryCall() {
        Schema<Customer> plain = Schema.of(Customer.class);

        assertUnusable(plain.version(0), "Versions begin at 1");
        assertUnusable(plain.upgrade(1, CustomerV1.class, SchemaVersionsTest::split), "a higher version()");
        assertUnusable(CUSTOMER.upgrade(1, CustomerV1.class, SchemaVersionsTest::split), "given twice");
        assertUnusable(CUSTOMER.upgrade(2, CustomerV1.class, null), "has no function");
        assertUnusable(CUSTOMER.upgrade(2, (Class<CustomerV1>) null, SchemaVersionsTest::split), "version 2: ");
        assertUnusable(plain.version(4).upgrade(3, CUSTOMER, same -> same), "upgrades of its own");
    }

    private static void assertUnusable(Schema<Customer> schema, String why) {
        assertThat(refusal(Contract.of(Event.of(CRM, "customer", schema).externalConsumers())
                        .check()))
                .contains(why);
        assertThat(refusal(schema.encode(ADA, Limits.defaults()))).contains(why);
        assertThat(refusal(schema.decode(current()))).contains(why);
    }

    @Test
    void aSubscriptionMustReadTheVersionOfEachRouteThatReachesIt() {
        Event<Customer> added = Event.of(CRM, "customer.added", Customer.class);
        Event<Customer> moved = Event.of(CRM, "customer.moved", CUSTOMER);

        assertThat(refusal(Contract.of(added.consumedBy(Queue.quorum("all").deadLetterQueue(), "customer.*"), moved)
                        .check()))
                .contains("writes version 3 of Customer");
    }
}
