package io.github.amqpcontract.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Asks a console as its page would, and stops it at the end. */
final class ConsoleCaller implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final List<String> log = new CopyOnWriteArrayList<>();
    final WebConsole console;

    ConsoleCaller(WebConsole.Builder builder) {
        this.console = builder.onChange(log::add).start().getOrThrow();
    }

    HttpResponse<String> send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(console.link().resolve(path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("Content-Type", "application/json");
        for (int n = 0; n < headers.length; n += 2) {
            request.setHeader(headers[n], headers[n + 1]);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    JsonNode get(String path) {
        return json(send("GET", "api/" + path, ""));
    }

    JsonNode post(String path, String body) {
        return json(send("POST", "api/" + path, body));
    }

    static String draft(String body, String headers) {
        return JSON.createObjectNode().put("body", body).put("headers", headers).toString();
    }

    JsonNode awaitAnswer(String path, Predicate<JsonNode> condition) {
        return await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(30))
                .until(() -> get(path), condition);
    }

    /** Has the queues read until the console lists this many. */
    JsonNode read(int letters) {
        return awaitAnswer("letters", view -> {
            boolean busy = view.path("queues").findValuesAsText("busy").contains("true");
            boolean done = view.at("/page/total").asInt() == letters
                    && view.at("/queues/0/problem").isNull();
            if (!busy && !done) {
                post("letters/read?again=true", "");
            }
            return done && !busy;
        });
    }

    /** Starts an action, and gives it once it has ended. */
    JsonNode act(String path, String body) {
        int id = post(path, body).path("id").asInt();
        return awaitAnswer(
                        "actions",
                        all -> all.at("/0/id").asInt() == id
                                && all.at("/0/ended").asBoolean())
                .path(0);
    }

    int idOf(String search) {
        return get("letters?q=" + search).at("/page/rows/0/id").asInt();
    }

    static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException notJson) {
            throw new AssertionError(text, notJson);
        }
    }

    private static JsonNode json(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return parse(response.body());
    }

    @Override
    public void close() {
        console.close();
    }
}
