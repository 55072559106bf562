package io.github.amqpcontract.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Sensitive;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code dlq} and {@code verify} on letters that are sensitive, compressed or of an earlier version. */
@AmqpTest
class LetterToolsTest {
    public record Caller(String name, @Sensitive String phone) {
        public Caller {
            if (phone.endsWith("x")) {
                throw new IllegalArgumentException("bad number " + phone);
            }
        }
    }

    public record FirstCaller(String nick, @Sensitive String tel) {}

    public static final class Phones {
        public static final Command<Caller> CALL = Command.of(
                Queue.classic("calls").deadLetterQueue(),
                Schema.of(Caller.class).version(2).upgrade(1, FirstCaller.class, old -> new Caller(old.nick, old.tel)));

        private Phones() {}
    }

    private static final String PHONE = "07700900123";

    private TestBroker broker;

    @TempDir
    Path folder;

    @BeforeEach
    void leaveALetter(TestBroker broker) {
        this.broker = broker;
        broker.declare(Contract.of(Phones.CALL));
        Encoded sent = Phones.CALL
                .message(new Caller("Müller", PHONE))
                .compression(Compression.GZIP)
                .encode()
                .getOrThrow();
        broker.publish(sent.toBuilder()
                .to("", "calls.dlq")
                .header("x-failed-queue", "calls")
                .header("x-original-routing-key", "calls")
                .header("x-last-error", "nobody is at " + PHONE)
                .header("x-amqp-contract-root-cause", "java.io.IOException: " + PHONE + " is busy")
                .header("x-amqp-contract-frames", "a.B.c(B.java:1)\na.B.d(B.java:2)")
                .header("x-amqp-contract-service", "dialler")
                .header("x-amqp-contract-caused-by", "first")
                .build());
    }

    @Test
    void showsTheCauseAndNeitherShowsNorFindsASensitiveValueUnlessToldTo() {
        assertThat(dlq("show").out())
                .contains("rootCause      java.io.IOException: *** is busy\n")
                .contains("frames         a.B.c(B.java:1)\n               a.B.d(B.java:2)\n")
                .contains("service        dialler\n", "causedBy       first\n", "attempts       unknown\n")
                .contains("{\"name\":\"Müller\",\"phone\":\"***\"}");
        assertThat(dlq("show").out() + dlq("show", "--json").out() + dlq("list").out())
                .doesNotContain("900123", "originalBase64");
        assertThat(dlq("show", "--reveal").out()).contains("\"phone\":\"" + PHONE);

        assertThat(dlq("list", "--search", "müller").out()).contains("1 of 1");
        assertThat(dlq("list", "--search", PHONE).out()).contains("0 of 1");
        assertThat(dlq("list", "--reason", PHONE).out()).contains("0 of 1");
        assertThat(dlq("replay", "--search", PHONE, "--reveal").out()).contains("1 of 1");
        assertThat(Phones.CALL.schema().decode(broker.takeAll("calls").get(0)).getOrThrow().phone)
                .isEqualTo(PHONE);
    }

    @Test
    void verifyReadsASavedCompressedLetterAndRefusesAMaskedOne() throws IOException {
        assertThat(verify(dlq("show", "--json", "--reveal").out()).out())
                .contains("1 of 1 passed", "version 2: 1 message");
        assertThat(verify(dlq("show", "--json").out()).err()).contains("Save it again with --reveal");
    }

    @Test
    void verifyReadsEachVersionAsItsOwnTypeAndMasksItsExamples() throws IOException {
        String saved = """
                {"queue":"calls","body":{"nick":"a","tel":"07700900123","age":3}}
                {"queue":"calls","body":{"nick":"b","tel":"07700900123x"}}
                {"queue":"calls","headers":{"x-amqp-contract-version":3},"body":{"name":"c","phone":"07700900123"}}""";

        CommandRun run = verify(saved, "--json", "--show-values");

        JsonNode source = run.json().at("/sources/0");
        assertThat(source.path("passed").asInt()).isOne();
        assertThat(source.path("versions")).hasToString("{\"1\":2,\"3\":1}");
        assertThat(source.path("unknownFields").findValuesAsText("path")).containsExactly("age");
        assertThat(run.out()).contains("is of version 3", "bad number ***").doesNotContain("900123");
        assertThat(verify(saved, "--show-values", "--reveal").out()).contains("bad number 07700900123x");
        assertThat(verify("{\"name\":\"a\",\"phone\":\"1\"}", "--source", "CALL", "--message-version", "2")
                        .code())
                .isZero();
    }

    @Test
    void refusesAQueueWithADeliveryLimitAndSaysHowToGoOn() {
        broker.declare(Contract.of(Queue.quorum("theirs").deliveryLimit(3)));
        broker.publish(Encoded.builder("", "theirs").build());

        CommandRun refused = CommandRun.of("dlq", "list", "theirs", "--uri", broker.uri());

        assertThat(refused.code()).isEqualTo(2);
        assertThat(refused.err()).contains("has a delivery limit", "--accept-risk");
        assertThat(CommandRun.of("dlq", "list", "theirs", "--uri", broker.uri(), "--accept-risk")
                        .out())
                .contains("1 of 1");
    }

    private CommandRun verify(String saved, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("saved.json"), saved, UTF_8);
        return run(Stream.of("verify", Phones.class.getName(), file.toString()), options);
    }

    private CommandRun dlq(String command, String... options) {
        return run(Stream.of("dlq", command, "calls.dlq"), options);
    }

    private CommandRun run(Stream<String> command, String... options) {
        return CommandRun.of(
                Map.of("AMQP_URI", broker.uri()),
                InputStream.nullInputStream(),
                Stream.concat(command, Stream.of(options)).toArray(String[]::new));
    }
}
