package io.github.amqpcontract.examples.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.client.Client;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Orders and parcels, a few of which will fail. For one thread. */
final class BookshopTraffic {
    private static final List<String> CUSTOMERS = List.of(
            "ada@example.com", "grace@example.com", "alan@example.org", "edsger@example.com", "barbara@example.com");

    private final Client client;
    private final Random random = new Random(7);
    private int orders;

    BookshopTraffic(Client client) {
        this.client = client;
    }

    void sendOne() {
        // The first three go wrong, so that there is something to see at once.
        int luck = orders < 3 ? orders : random.nextInt(60);
        String id = "A-" + (1000 + ++orders);
        BigDecimal total = BigDecimal.valueOf((luck == 1 ? 60_000 : 800) + random.nextInt(9_000), 2);
        Bookshop.BookOrder order = new Bookshop.BookOrder(
                "web",
                id,
                random.nextBoolean() ? "eu" : "us",
                CUSTOMERS.get(random.nextInt(CUSTOMERS.size())),
                List.of(new Bookshop.OrderLine("9780134685991", 1), new Bookshop.OrderLine("9780321349606", 2)),
                total);
        Encoded message = Bookshop.ORDERED
                .message(order)
                .messageId("order-" + id)
                .encode()
                .getOrThrow();
        client.publish(luck == 0 ? fromAnOldApp(message) : message).getOrThrow();
        Optional<String> postcode = luck == 2 ? Optional.empty() : Optional.of("EC1A 1BB");
        client.publish(Bookshop.SHIP
                        .message(new Bookshop.ShipParcel(id, postcode))
                        .messageId("parcel-" + id))
                .getOrThrow();
    }

    /** A producer that does not use the contract, and leaves a removed book in the basket. */
    private static Encoded fromAnOldApp(Encoded message) {
        String body = new String(message.body(), UTF_8).replace("\"quantity\":2", "\"quantity\":0");
        return message.toBuilder()
                .body(body.getBytes(UTF_8))
                .header("x-shop", "old-app")
                .build();
    }
}
