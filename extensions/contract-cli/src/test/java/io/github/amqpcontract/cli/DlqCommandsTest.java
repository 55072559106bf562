package io.github.amqpcontract.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AmqpTest
class DlqCommandsTest {
    private static final String DLQ = "billing.dlq";
    public static final Contract CONTRACT = Contract.of(Queue.quorum("billing").deadLetterQueue());

    private TestBroker broker;

    @TempDir
    Path folder;

    @BeforeEach
    void declare(TestBroker broker) {
        this.broker = broker;
        broker.declare(CONTRACT);
    }

    @Test
    void listGroupsByReasonAndFilters() throws IOException {
        Stream.of("a", "b").forEach(id -> broker.publish(letter(id).build()));
        broker.publish(letter("c")
                .header("x-last-error", "gateway down")
                .header("x-failed-at", null)
                .build());

        assertThat(dlq("list")).isEqualTo(new CommandRun(0, """
                  COUNT  QUEUE    KIND      OLDEST                REASON
                      2  billing  rejected  2020-01-01T00:00:00Z  no card
                      1  billing  rejected  -                     gateway down
                3 of 3 letters selected
                """, ""));
        assertThat(dlq("list", "--json", "--reason", "GATEWAY")
                        .json()
                        .at("/groups/0/count")
                        .asInt())
                .isOne();
        assertThat(dlq("list", "--older-than", "7d", "--id", "a", "--id", "c").out())
                .endsWith("1 of 3 letters selected\n");
        assertThat(dlq("list", "--newer-than", "30m").out()).isEqualTo("0 of 3 letters selected\n");
    }

    @Test
    void showDecodesBodies() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(zipped)) {
            gzip.write("{\"total\":0.10}".getBytes(UTF_8));
        }
        broker.publish(letter("zipped")
                .contentEncoding("gzip")
                .body(zipped.toByteArray())
                .build());
        broker.publish(letter("cut").body("{\"to".getBytes(UTF_8)).build());
        broker.publish(letter("binary").body(new byte[] {-1, -2}).build());
        String deep = "[".repeat(1_000) + "]".repeat(1_000);
        broker.publish(letter("deep").body(deep.getBytes(UTF_8)).build());

        CommandRun run = dlq("show", "--json");

        assertThat(run.out()).contains("\"body\":{\"total\":0.10}");
        assertThat(run.json().at("/1/bodyText").asText()).isEqualTo("{\"to");
        assertThat(run.json().at("/2/bodyBase64").asText()).isEqualTo("//4=");
        assertThat(run.json().at("/3/bodyText").asText()).isEqualTo(deep);
        assertThat(dlq("show", "--limit", "1").out())
                .containsPattern("id +zipped\n")
                .containsPattern("body +\\{\"total\":0.10}\n")
                .doesNotContain("binary");
        assertThat(dlq("show", "--json", "--id", "none").json()).isEmpty();
    }

    @Test
    void showPrintsProtobufAsBase64EvenWhereItIsValidText() throws IOException {
        broker.publish(letter("proto")
                .contentType("application/x-protobuf")
                .body(new byte[] {10, 1, 'a'})
                .build());

        JsonNode shown = dlq("show", "--json").json().get(0);

        assertThat(shown.get("contentType").asText()).isEqualTo("application/x-protobuf");
        assertThat(shown.get("bodyBase64").asText()).isEqualTo("CgFh");
    }

    @Test
    void messageTextSendsNoControlCodeToTheTerminal() throws IOException {
        String text = "\u001b]0;title\u0007\u009b2J\r\n\u202e\u007f";
        broker.publish(letter(text)
                .header("x-last-error", text)
                .header("x-failed-queue", text)
                .header("x-failure-kind", text)
                .header(text, List.of(text))
                .body(text.getBytes(UTF_8))
                .build());

        for (CommandRun run : List.of(
                dlq("list"), dlq("list", "--json"), dlq("show"), dlq("show", "--json"), dlq("replay"), dlq("purge"))) {
            assertThat(run.out() + run.err()).containsIgnoringCase("\\u001b").matches("[ -~\n]+");
        }
        assertThat(dlq("show", "--json").json().at("/0/reason").asText()).isEqualTo(text);
    }

    @Test
    void replayRehearsesDrawsABarAndReportsWhatItLeft() {
        broker.publish(letter("fine").build());
        broker.publish(letter("lost").header("x-failed-queue", "deleted").build());

        assertThat(dlq("replay", "--dry-run").out()).endsWith("2 of 2 letters would be replayed\n");
        assertThat(broker.depth("billing")).isZero();

        CommandRun run = dlq("replay", "--progress");

        assertThat(run.code()).isOne();
        assertThat(run.out())
                .endsWith("Left 1 letter from \"deleted\": that queue does not exist\n1 of 2 letters replayed\n");
        assertThat(run.err()).contains("100%", "2/2");
        assertThat(ids("billing")).containsExactly("fine");
        assertThat(ids(DLQ)).containsExactly("lost");
    }

    @Test
    void purgeAsksFirstAndSparesWhatArrivesMeanwhile() {
        broker.publish(letter("old").build());
        InputStream slowYes = new FilterInputStream(CommandRun.typing("y\n")) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                broker.publish(letter("new").build());
                return super.read(buffer, offset, length);
            }
        };

        CommandRun unanswered = dlq("purge");
        assertThat(unanswered.code()).isOne();
        assertThat(unanswered.err()).contains("Delete 1 letter from \"billing.dlq\" for good? [y/N]");
        assertThat(dlq(CommandRun.typing("n\n"), "purge").code()).isOne();
        assertThat(dlq("purge", "--dry-run", "--yes").out()).endsWith("1 of 1 letter would be deleted\n");

        assertThat(dlq(slowYes, "purge").out()).endsWith("1 of 2 letters deleted\n");
        assertThat(dlq("purge", "--yes", "--id", "new").out()).endsWith("1 of 1 letter deleted\n");
        assertThat(broker.depth(DLQ)).isZero();
    }

    @Test
    void purgeSparesLettersThatArriveWhileItLists() {
        Set<String> shown = fill(100, 10);
        AtomicBoolean listed = new AtomicBoolean();
        InputStream yes = new FilterInputStream(CommandRun.typing("y\n")) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                listed.set(true);
                return super.read(buffer, offset, length);
            }
        };
        CompletableFuture<CommandRun> purge = CompletableFuture.supplyAsync(() -> dlq(yes, "purge"));
        List<String> late = IntStream.range(0, 10).mapToObj(n -> "late" + n).toList();
        await().atMost(ofMinutes(1)).pollInterval(ofMillis(1)).until(() -> listed.get() || broker.depth(DLQ) < 100);
        late.forEach(id -> broker.publish(letter(id).build()));

        assertThat(purge.join().out()).contains(shown.size() + " of ").endsWith("letters deleted\n");
        assertThat(ids(DLQ)).containsExactlyInAnyOrderElementsOf(late);
    }

    @Test
    void renewUsesTheDeadLetterQueueAndKeepsItsLetters() {
        Stream.of("a", "b").forEach(id -> broker.publish(letter(id).build()));

        CommandRun run = CommandRun.of("renew", DlqCommandsTest.class.getName() + "#CONTRACT", "--uri", broker.uri());

        assertThat(run).isEqualTo(new CommandRun(0, "1 queue renewed\n", ""));
        assertThat(ids(DLQ)).containsExactly("b", "a");
    }

    @Test
    void misuseExitsWithTwoAndNeverShowsThePassword() {
        String wrongLogin = broker.uri().replaceFirst("//.*@", "//nobody:s3cret@");
        Map<String, CommandRun> runs = Map.of(
                "Set AMQP_URI", CommandRun.of("dlq", "list", DLQ),
                "ACCESS_REFUSED", dlq("list", "--uri", wrongLogin),
                "nobody:***@", dlq("list", wrongLogin),
                "does not exist", CommandRun.of("dlq", "list", "typo", "--uri", broker.uri()),
                "not an age", dlq("purge", "--older-than", "1M"),
                "must not be empty", dlq("purge", "--yes", "--reason", ""));

        runs.forEach((why, run) -> {
            assertThat(run.code()).as(why).isEqualTo(2);
            assertThat(run.out() + run.err()).contains(why).doesNotContain("s3cret");
        });
    }

    @Test
    void aReplayThatIsKilledLosesNothing() throws Exception {
        Set<String> ids = fill(600, 10);
        Process replay = CommandRun.process(List.of(), "dlq", "replay", DLQ, "--uri", broker.uri())
                .inheritIO()
                .start();
        try {
            await().atMost(ofMinutes(2)).pollInterval(ofMillis(5)).until(() -> broker.depth("billing") > 0);
            // The worst moment: letters are fetched, and their copies have not reached the broker.
            broker.faults().goSilent();
        } finally {
            replay.destroyForcibly().waitFor();
        }
        broker.faults().cutConnections();

        assertThat(broker.depth(DLQ)).as("killed half way").isPositive();
        Set<String> found = new HashSet<>();
        await().atMost(ofMinutes(1)).untilAsserted(() -> {
            assertThat(dlq("replay", "--uri", broker.directUri()).code()).isZero();
            found.addAll(ids("billing"));
            assertThat(found).isEqualTo(ids);
        });
    }

    @Test
    void lettersOfTwiceTheHeapAreReplayed() throws Exception {
        fill(1_000, 64 << 10);

        CommandRun run = CommandRun.toEnd(
                CommandRun.process(List.of("-Xmx32m"), "dlq", "replay", DLQ, "--json", "--uri", broker.directUri()),
                folder);

        JsonNode report = run.json();
        assertThat(report.path("removed").asInt()).as(run.err()).isEqualTo(1_000);
        assertThat(broker.depth("billing")).isEqualTo(1_000);
        assertThat(broker.depth(DLQ)).isZero();
    }

    private Set<String> fill(int count, int bytes) {
        Client client = broker.client(CONTRACT);
        Set<String> ids = IntStream.range(0, count).mapToObj(n -> "m" + n).collect(Collectors.toSet());
        var sent = ids.stream()
                .map(id -> client.publishAsync(letter(id).body(new byte[bytes]).build()))
                .toList();
        sent.forEach(outcome -> outcome.join().getOrThrow());
        client.close();
        return ids;
    }

    private List<String> ids(String queue) {
        return broker.takeAll(queue).stream()
                .map(message -> message.messageId().orElseThrow())
                .toList();
    }

    private CommandRun dlq(String command, String... options) {
        return dlq(InputStream.nullInputStream(), command, options);
    }

    private CommandRun dlq(InputStream in, String command, String... options) {
        return CommandRun.of(
                Map.of("AMQP_URI", broker.uri()),
                in,
                Stream.concat(Stream.of("dlq", command, DLQ), Stream.of(options))
                        .toArray(String[]::new));
    }

    private static Encoded.Builder letter(String id) {
        return Encoded.builder("", DLQ)
                .messageId(id)
                .header("x-failed-queue", "billing")
                .header("x-failure-kind", "rejected")
                .header("x-last-error", "no card")
                .header("x-failed-at", Instant.parse("2020-01-01T00:00:00Z").toEpochMilli());
    }
}
