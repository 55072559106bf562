package io.github.amqpcontract.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Queue;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ConsoleCommandTest {
    static final class ParcelContract {
        record ParcelToSend(String id) {}

        public static final Command<ParcelToSend> SEND =
                Command.of(Queue.quorum("parcels").deadLetterQueue(), ParcelToSend.class);

        private ParcelContract() {}
    }

    @Test
    void printsALinkAndServesItWithDriftUntilItIsStopped() throws IOException, InterruptedException {
        ManagementNode node = ManagementNode.get();
        String host = node.newVirtualHost();
        String management = node.url().replace("//", "//" + ManagementNode.USER + ":" + ManagementNode.PASSWORD + "@");
        Process console = CommandRun.process(
                        List.of(),
                        "console",
                        ParcelContract.class.getName(),
                        "--uri",
                        node.uri(host),
                        "--management",
                        management,
                        "--read-only")
                .start();
        try {
            URI link =
                    URI.create(new BufferedReader(new InputStreamReader(console.getInputStream(), UTF_8)).readLine());

            assertThat(get(link, "contract")).contains("\"readOnly\":true", "queue:parcels", "ParcelContract.SEND");
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(get(link, "state"))
                            .contains("\"kind\":\"missing\",\"resource\":\"queue\",\"name\":\"parcels.dlq\"")
                            .doesNotContain(ManagementNode.PASSWORD));
            console.destroy();
            assertThat(console.waitFor(8, TimeUnit.SECONDS)).isTrue();
        } finally {
            console.destroyForcibly();
        }
    }

    private static String get(URI link, String path) throws IOException {
        try (InputStream answer = link.resolve("api/" + path).toURL().openStream()) {
            return new String(answer.readAllBytes(), UTF_8);
        }
    }

    @Test
    void asksForAJdbcDriverWithoutRepeatingTheUrl() {
        CommandRun run = CommandRun.of(
                "console",
                ParcelContract.class.getName(),
                "--uri",
                "amqp://localhost",
                "--database",
                "jdbc:none://localhost/shop?password=secret");

        assertThat(run.code()).isEqualTo(2);
        assertThat(run.err()).contains("add the driver's jar to --classpath").doesNotContain("secret");
    }

    @Test
    void saysWhatIsWrongWithAnOption() {
        CommandRun run = CommandRun.of(
                "console", ParcelContract.class.getName(), "--uri", "amqp://localhost", "--port", "70000");

        assertThat(run.code()).isEqualTo(2);
        assertThat(run.err()).contains("must be from 0 to 65535");
    }
}
