package io.github.amqpcontract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import io.github.amqpcontract.sensitive.FailureMask;
import io.github.amqpcontract.sensitive.SensitivePaths;
import io.github.amqpcontract.sensitive.SensitiveValues;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SensitiveTest {
    record Contact(String name, @Sensitive String phoneNumber) {}

    record Nested(List<List<Contact>> all, Map<String, Contact> byRole, Optional<Contact> other) {}

    record Renamed(@JsonAlias("who") Inner inner) {}

    record Inner(
            @Sensitive @JsonProperty("tel.no") @JsonAlias("mobile")
            String phone) {}

    record Phone(@Sensitive @JsonValue String value) {}

    record Wrapped(List<Phone> phones, int count) {}

    record Book(
            @Sensitive Map<String, Integer> calls,
            @Sensitive Address home) {}

    record Address(String street) {}

    record Flattened(@JsonUnwrapped(prefix = "to_") Contact to) {}

    record Tree(String label, @Sensitive String secret, List<Tree> children) {}

    sealed interface Payment {
        @Sensitive
        String account();
    }

    record Card(String account) implements Payment {}

    record Cash(String account, int coins) implements Payment {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
    sealed interface Boxed {}

    record Sms(@Sensitive String to) implements Boxed {}

    record Post(String box) implements Boxed {}

    public static final class Bean {
        @Sensitive
        private @Nullable String email;

        public @Nullable String getEmail() {
            return email;
        }

        @JsonAlias("mail")
        public void setEmail(@Nullable String email) {
            this.email = email;
        }
    }

    record Call(
            String id,
            @Sensitive @Header("x-caller") String caller,
            @Header("x-tenant") String tenant) {}

    record OldContact(String name, @Sensitive String tel, String phoneNumber) {}

    record ByEmail(@MessageId @Sensitive String email) {}

    private static final Exchange PEOPLE = Exchange.topic("people");
    private static final Schema<Contact> CONTACT = Schema.of(Contact.class);

    static Stream<Arguments> masksTheValueWhereverTheReaderWouldFindIt() {
        return Stream.of(
                masks(Contact.class, "{'name':'a','phoneNumber':'1'}", "{'name':'a','phoneNumber':'***'}"),
                masks(
                        Contact.class,
                        "{'Phone_Number':1,'phoneNumber':{'a':[2]},'n':1.50}",
                        "{'Phone_Number':'***','phoneNumber':'***','n':1.50}"),
                masks(Contact.class, "{'phoneNumber':null}", "{'phoneNumber':null}"),
                masks(Contact.class, "'JSON in a string'", "'***'"),
                masks(Contact.class, "{'phoneNumber':'1", "'***'"),
                masks(Contact.class, "{'name':'a'} 0770", "'***'"),
                masks(
                        Nested.class,
                        "{'all':[[{'phoneNumber':'1'}]],'byRole':{'a.b':{'phoneNumber':'2','name':'n'}},'other':'Ann, 3'}",
                        "{'all':[[{'phoneNumber':'***'}]],'byRole':{'a.b':{'phoneNumber':'***','name':'n'}},'other':'***'}"),
                masks(
                        Renamed.class,
                        "{'who':{'mobile':'1'},'inner':{'tel.no':'2','tel':'3'}}",
                        "{'who':{'mobile':'***'},'inner':{'tel.no':'***','tel':'3'}}"),
                masks(Wrapped.class, "{'phones':['1','2'],'count':2}", "{'phones':'***','count':2}"),
                masks(Book.class, "{'calls':{'1':2},'home':{'street':'x'}}", "{'calls':'***','home':'***'}"),
                masks(
                        Flattened.class,
                        "{'to_name':'a','to_phoneNumber':'1'}",
                        "{'to_name':'a','to_phoneNumber':'***'}"),
                masks(
                        Tree.class,
                        "{'label':'a','secret':'1','children':[{'label':'b','children':[{'secret':'2'}]}]}",
                        "{'label':'a','secret':'***','children':[{'label':'b','children':[{'secret':'***'}]}]}"),
                masks(
                        Payment.class,
                        "{'type':'Cash','account':'1','coins':2}",
                        "{'type':'Cash','account':'***','coins':2}"),
                masks(Boxed.class, "{'Sms':{'to':'1'}}", "{'Sms':{'to':'***'}}"),
                masks(Bean.class, "{'email':'1','mail':'2','id':3}", "{'email':'***','mail':'***','id':3}"),
                masks(Address.class, "not JSON, and nothing is sensitive", "not JSON, and nothing is sensitive"));
    }

    private static Arguments masks(Class<?> type, String body, String shown) {
        return Arguments.of(type, body.replace('\'', '"'), shown.replace('\'', '"'));
    }

    @ParameterizedTest
    @MethodSource
    void masksTheValueWhereverTheReaderWouldFindIt(Class<?> type, String body, String shown) {
        Encoded stamped = SensitivePaths.of(Schema.of(type)).stamp(message(body));

        assertThat(body(DeadLetter.of(stamped).masked())).isEqualTo(shown);
        assertThat(body(DeadLetter.of(message(body)).masked(Schema.of(type)))).isEqualTo(shown);
    }

    @Test
    void aMessageNamesItsPathsAndOneWithNoneHasNoHeader() {
        Encoded sensitive = Event.of(PEOPLE, "a", Contact.class)
                .message(new Contact("Ann", "07700900123"))
                .compression(Compression.GZIP)
                .encode()
                .getOrThrow();
        Encoded plain = Event.of(PEOPLE, "a", Address.class)
                .message(new Address("x"))
                .header("x-amqp-contract-sensitive", "$.street")
                .encode()
                .getOrThrow();

        assertThat(sensitive.headers()).containsEntry("x-amqp-contract-sensitive", "$.phoneNumber");
        assertThat(body(DeadLetter.of(sensitive).masked())).isEqualTo("{\"name\":\"Ann\",\"phoneNumber\":\"***\"}");
        assertThat(plain.headers()).isEmpty();
    }

    @Test
    void bytesThatArePassedOnWithTheirHeadersStaySensitive() {
        Encoded passedOn = Event.of(PEOPLE, "a", Schema.bytes())
                .message(new byte[] {'1'})
                .header("x-amqp-contract-sensitive", "$.phone")
                .encode()
                .getOrThrow();

        assertThat(passedOn.headers()).containsEntry("x-amqp-contract-sensitive", "$.phone");
    }

    @Test
    void masksATypedHeaderAlsoInTheKeyAndTheReasonAndNeverReplaysTheMask() {
        Encoded raw = Event.of(PEOPLE, "call.{caller}", Call.class)
                .message(new Call("c-1", "07700900123", "eu"))
                .encode()
                .getOrThrow()
                .toBuilder()
                .header("x-failed-queue", "calls")
                .header("x-last-error", "07700 900123 is busy")
                .build();
        DeadLetter letter = DeadLetter.of(raw);

        DeadLetter masked = letter.masked();

        assertThat(letter.reason()).isEqualTo("*** is busy");
        assertThat(masked.raw().headers()).containsEntry("x-caller", "***").containsEntry("x-tenant", "eu");
        assertThat(masked.raw().headers().toString()).doesNotContain("900123");
        assertThat(masked.routingKey()).isEqualTo("call.***");
        assertThat(body(masked)).isEqualTo("{\"id\":\"c-1\"}");
        assertThat(masked.replay()).isEmpty();
        assertThat(letter.replay().orElseThrow().headers()).containsEntry("x-caller", "07700900123");
    }

    @Test
    void everyVersionsMarksCountForAll() {
        Schema<Contact> schema =
                CONTACT.version(2).upgrade(1, OldContact.class, old -> new Contact(old.name(), old.tel()));

        assertThat(body(DeadLetter.of(message("{\"tel\":\"1\",\"phoneNumber\":\"2\"}"))
                        .masked(schema)))
                .isEqualTo("{\"tel\":\"***\",\"phoneNumber\":\"***\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            +44 7700 900123      | no line +447700900123 in zone 4   | no line +*** in zone 4
            +44 7700 900123      | For input string: "900123"        | For input string: "***"
            ann@example.com      | com.example.Bad: ANN@EXAMPLE.COM! | com.example.Bad: ***!
            4111111111111111     | card "4111111111..." was refused  | card "***..." was refused
            Ann Müller           | Hannah knows no Müller            | Hannah knows no ***
            1234                 | pin1234, not 912345               | pin***, not 912345
            王伟                  | 找不到王伟的订单                     | 找不到***的订单
            """)
    void masksAValueHoweverATextQuotesIt(String value, String text, String shown) {
        Encoded message = message("{\"phoneNumber\":\"" + value + "\"}");

        assertThat(SensitiveValues.of(CONTACT, message).mask(text)).isEqualTo(shown);
    }

    @Test
    void masksAMapsKeysAndKeepsARecordsFieldNames() {
        Encoded message = message("{\"calls\":{\"0770090\":-5},\"home\":{\"street\":\"\"}}");

        assertThat(SensitiveValues.of(Schema.of(Book.class), message).mask("calls[0770090], home.street"))
                .isEqualTo("calls[***], home.street");
    }

    @Test
    void readsTheValueInTheCharsetOfItsMessage() {
        Encoded message = Encoded.builder("", "")
                .contentType("application/json; charset=ISO-8859-1")
                .body("{\"phoneNumber\":\"Jürg\"}".getBytes(ISO_8859_1))
                .build();

        assertThat(SensitiveValues.of(CONTACT, message).mask("no Jürg")).isEqualTo("no ***");
    }

    @Test
    void masksEveryExceptionWithinOneAndLeavesAnInnocentOneAsItIs() {
        FailureMask mask = FailureMask.of(
                CONTACT, List.of(message("{\"phoneNumber\":\"0770090\"}"), message("{\"phoneNumber\":\"0880090\"}")));
        Exception inner = new NumberFormatException("0770090");
        Exception outer = new IllegalStateException("outer", inner);
        inner.initCause(outer);
        outer.addSuppressed(new IllegalArgumentException("0880090"));
        Exception innocent = new IllegalStateException("no card");
        StringWriter printed = new StringWriter();

        mask.apply(Optional.of(outer)).orElseThrow().printStackTrace(new PrintWriter(printed));

        assertThat(printed.toString())
                .startsWith("java.lang.IllegalStateException: outer")
                .contains("NumberFormatException: ***", "IllegalArgumentException: ***", "SensitiveTest.masksEvery")
                .doesNotContain("0090");
        assertThat(mask.apply(Optional.of(innocent))).containsSame(innocent);
    }

    @Test
    void aHeaderOfPathsThatIsTooLongHidesEverything() {
        Encoded message = message("{\"a\":1}").toBuilder()
                .header("x-amqp-contract-sensitive", "$." + "b.".repeat(5_000))
                .header("mine", "secret")
                .header("x-failed-queue", "calls")
                .build();

        DeadLetter masked = DeadLetter.of(message).masked();

        assertThat(body(masked)).isEqualTo("\"***\"");
        assertThat(masked.raw().headers()).containsEntry("mine", "***");
        assertThat(masked.queue()).contains("calls");
    }

    @Test
    void aSensitiveMessageIdFailsTheCheck() {
        Contract contract = Contract.of(Event.of(PEOPLE, "a", ByEmail.class).externalConsumers());

        assertThat(contract.check().toString()).contains("ByEmail.email: the @MessageId cannot be @Sensitive");
    }

    private static Encoded message(String body) {
        return Encoded.builder("", "").body(body.getBytes(UTF_8)).build();
    }

    private static String body(DeadLetter letter) {
        return new String(letter.raw().body(), UTF_8);
    }
}
