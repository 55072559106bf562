package io.github.amqpcontract.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The whole application, from HTTP through a real broker and back. */
@AmqpTest
class ShopApplicationTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final HttpClient http = HttpClient.newHttpClient();
    private ConfigurableApplicationContext shop;

    @BeforeEach
    void start(TestBroker broker) {
        shop = SpringApplication.run(
                ShopApplication.class, "--spring.rabbitmq.addresses=" + broker.uri(), "--server.port=0");
    }

    @AfterEach
    void stop() {
        shop.close();
    }

    @Test
    void billsOnlyTheOrdersThatAreValidAndWithinTheLimit(TestBroker broker) throws Exception {
        assertThat(order("A-1", 999).statusCode()).isEqualTo(202);
        assertThat(order("A-2", 500_000).statusCode()).isEqualTo(202);
        HttpResponse<String> invalid = order("A-3", -1);

        assertThat(invalid.statusCode()).isEqualTo(400);
        assertThat(invalid.body()).contains("cents");
        assertThat(broker.awaitDeadLetter(WebShopContract.BILL).reason()).isEqualTo("over the credit limit");
        broker.awaitQuiet();
        assertThat(get("/bills").body()).isEqualTo("{\"A-1\":999}");

        shop.close();
        await().atMost(PATIENCE).until(() -> broker.connections() == 0);
    }

    @Test
    void reportsAnOutageAndBillsAgainAfterIt(TestBroker broker) throws Exception {
        awaitHealth("UP");

        try (var outage = broker.faults().refuseConnections()) {
            awaitHealth("DOWN");
            assertThat(order("A-1", 999).statusCode()).isEqualTo(503);
        }

        awaitHealth("UP");
        assertThat(order("A-1", 999).statusCode()).isEqualTo(202);
        broker.awaitQuiet();
        assertThat(get("/bills").body()).isEqualTo("{\"A-1\":999}");
    }

    private void awaitHealth(String status) {
        await().atMost(PATIENCE)
                .untilAsserted(
                        () -> assertThat(get("/actuator/health/amqpContract").body())
                                .isEqualTo("{\"status\":\"" + status + "\"}"));
    }

    private HttpResponse<String> order(String id, long cents) throws Exception {
        String json = "{\"id\": \"%s\", \"cents\": %d}".formatted(id, cents);
        return send(request("/orders")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    private HttpResponse<String> get(String path) throws Exception {
        return send(request(path));
    }

    private HttpRequest.Builder request(String path) {
        String port = shop.getEnvironment().getRequiredProperty("local.server.port");
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return http.send(request.timeout(PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
    }
}
