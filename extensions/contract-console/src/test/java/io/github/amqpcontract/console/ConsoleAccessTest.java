package io.github.amqpcontract.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

@AmqpTest
class ConsoleAccessTest {
    @Test
    void answersOnlyWithItsTokenToItsOwnPageUnderItsOwnName(TestBroker broker) throws IOException {
        try (ConsoleCaller page = new ConsoleCaller(
                ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker).allowHost("ops.test"))) {
            URI link = page.console.link();
            assertThat(link.toString()).matches("http://127\\.0\\.0\\.1:\\d+/\\p{XDigit}{32}/");
            assertThat(page.send("GET", "", "")
                            .headers()
                            .firstValue("Content-Security-Policy")
                            .orElseThrow())
                    .contains("default-src 'none'")
                    .doesNotContain("unsafe");
            assertThat(page.send("GET", "lib/preact/dist/preact.module.js", "").statusCode())
                    .isEqualTo(200);

            assertThat(List.of("/", "/app.js", "/api/state", "/" + "0".repeat(32) + "/api/state"))
                    .allMatch(path -> page.send("GET", path, "").statusCode() == 403);
            assertThat(page.send("POST", "api/letters/read", "", "Origin", "http://127.0.0.1:1")
                            .statusCode())
                    .isEqualTo(403);
            assertThat(page.send("POST", "api/letters/read", "", "Origin", "http://" + link.getAuthority())
                            .statusCode())
                    .isEqualTo(200);
            assertThat(page.send("GET", "api/state", "", "Sec-Fetch-Site", "same-site")
                            .statusCode())
                    .isEqualTo(403);
            assertThat(page.send("GET", "", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document")
                            .statusCode())
                    .isEqualTo(200);
            assertThat(statusLine(link, "", "other.test")).contains("403");
            assertThat(statusLine(link, "", "ops.test")).contains("200");
            assertThat(statusLine(link, "../WebConsole.class", "ops.test")).contains("404");
        }
    }

    @Test
    void aReadOnlyConsoleRefusesEveryChange(TestBroker broker) {
        broker.declare(ConsoleFixtures.CONTRACT);
        broker.publish(ConsoleFixtures.letter("a", "no card").build());
        try (ConsoleCaller page = new ConsoleCaller(
                ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker).readOnly(true))) {
            page.read(1);
            String draft = ConsoleCaller.draft(ConsoleFixtures.body("a", 1), "{\"x-tenant\":\"acme\"}");

            assertThat(List.of(
                            "letters/replay?ids=1",
                            "letters/discard?ids=1",
                            "letter/edit?id=1",
                            "message/send?id=ConsoleFixtures.DUE"))
                    .allSatisfy(path -> assertThat(
                                    page.send("POST", "api/" + path, draft).body())
                            .isEqualTo("This console is read-only."));
        }
        assertThat(broker.depth(ConsoleFixtures.DLQ)).isOne();
        assertThat(broker.depth("invoices")).isZero();
    }

    @Test
    void refusesRequestsThatAreTooLargeOrMalformed(TestBroker broker) {
        try (ConsoleCaller page = new ConsoleCaller(ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker))) {
            String check = "api/message/check?id=ConsoleFixtures.DUE";

            assertThat(page.send("POST", check, "x".repeat((1 << 20) + 1)).statusCode())
                    .isEqualTo(413);
            assertThat(page.send("GET", "api/state", "", "Padding", "x".repeat(17 << 10))
                            .statusCode())
                    .isEqualTo(431);
            assertThat(page.send("POST", check, "{}", "Content-Type", "text/plain")
                            .statusCode())
                    .isEqualTo(415);
            assertThat(List.of("", "{", "[]", "{\"body\":1}"))
                    .allMatch(body -> page.send("POST", check, body).statusCode() == 400);
            assertThat(page.send("GET", "api/letters?offset=x", "").statusCode())
                    .isEqualTo(400);
            assertThat(page.send("POST", "api/letters/discard", "").statusCode())
                    .isEqualTo(400);
            assertThat(page.send("GET", "api/letters/discard?upTo=9", "").statusCode())
                    .isEqualTo(404);
        }
    }

    @Test
    void startsThoughItsLoginIsRefusedAndKeepsThePasswordToItself(TestBroker broker) {
        String uri = broker.uri().replaceFirst("//([^@]*@)?", "//nobody:s3cret@");
        try (ConsoleCaller page = new ConsoleCaller(WebConsole.builder(
                ConsoleFixtures.CONTRACT, Connections.builder().uri(uri).build()))) {
            JsonNode state =
                    page.awaitAnswer("state", view -> view.at("/broker/problem").isTextual());
            JsonNode sent =
                    page.post("message/send?id=ConsoleFixtures.ASK", ConsoleCaller.draft("{\"invoiceId\":\"a\"}", ""));

            assertThat(sent.path("failure").isTextual()).isTrue();
            assertThat(List.of(state, sent, page.get("contract"), page.log).toString())
                    .doesNotContain("s3cret");
        }
    }

    @Test
    void reportsWrongOptionsAndATakenPort(TestBroker broker) {
        assertThat(WebConsole.builder(null, null).start().isErr()).isTrue();
        assertThat(ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker)
                        .port(70_000)
                        .start()
                        .isErr())
                .isTrue();
        assertThat(ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker)
                        .allowHost("ops.test:443")
                        .start()
                        .isErr())
                .isTrue();
        try (WebConsole first = ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker)
                .start()
                .getOrThrow()) {
            assertThat(ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker)
                            .port(first.link().getPort())
                            .start()
                            .toString())
                    .contains("Defect", "cannot listen");
        }
    }

    /** The JDK's client will neither set the Host header nor send a path as it is. */
    private static String statusLine(URI link, String path, String host) throws IOException {
        try (Socket socket = new Socket(link.getHost(), link.getPort())) {
            socket.getOutputStream()
                    .write(("GET " + link.getPath() + path + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n")
                            .getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }
}
