package io.github.amqpcontract.examples;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.client.Resend;
import io.github.amqpcontract.examples.Catalogue.Entry;
import io.github.amqpcontract.examples.Orders.OrderPlaced;
import io.github.amqpcontract.examples.Orders.Price;
import io.github.amqpcontract.examples.Orders.Quote;
import io.github.amqpcontract.examples.Orders.QuoteError;
import io.github.amqpcontract.examples.Orders.Ship;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Handles;
import io.github.amqpcontract.worker.Request;
import io.github.amqpcontract.worker.RpcHandler;
import io.github.amqpcontract.worker.StreamPosition;
import io.github.amqpcontract.worker.StreamWindow;
import io.github.amqpcontract.worker.Worker;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

/** Runs the manual's snippets. */
@AmqpTest
class GuideTest {
    private final OrderPlaced order = Orders.order("A-1", "25.00");
    private final List<String> log = new CopyOnWriteArrayList<>();

    @Test
    void checksAContract() {
        Topology topology = Catalogue.CONTRACT.check().getOrThrow();
        topology.warnings().forEach(warning -> log.add(warning.toString()));

        assertThat(log).anyMatch(warning -> warning.contains("dropPoison()"));
    }

    @Handles(Orders.class)
    public static class OrderHandlers {
        private final Gateway gateway = new Gateway();

        public Result<Void, HandlerError> bill(Delivery<OrderPlaced> delivery) {
            return gateway.charge(delivery.payload()) ? Result.ok() : Handler.retry("gateway down");
        }

        public Result<Void, HandlerError> ship(Delivery<Ship> delivery) {
            return Result.ok();
        }

        public Result<Price, QuoteError> quote(Request<Quote, Price, QuoteError> request) {
            return Result.ok(new Price(999));
        }
    }

    @Handles(
            value = Orders.class,
            only = {"BILL", "SHIP"})
    class Fulfilment {
        public Handler<OrderPlaced> bill() {
            return inbox.once(
                    (delivery, connection) -> record(delivery.payload().orderId()));
        }

        public Result<Void, HandlerError> ship(List<Delivery<Ship>> batch) {
            return record(batch.size() + " parcels");
        }

        public ConsumeOptions<Ship> shipOptions(ConsumeOptions<Ship> options) {
            return options.batch(2, ofSeconds(60));
        }
    }

    private Inbox inbox;

    private Result<Void, HandlerError> record(String what) {
        log.add(what);
        return Result.ok();
    }

    @Test
    void handlesWithAClass(TestBroker broker) {
        String uri = broker.uri();
        Worker worker = Worker.builder(Orders.CONTRACT)
                .uri(uri)
                .handlers(new OrderHandlers())
                .start()
                .getOrThrow();

        try (worker) {
            assertThat(broker.client(Orders.CONTRACT).call(Orders.QUOTE, new Quote("S-1"), ofSeconds(30)))
                    .isEqualTo(Result.ok(new Price(999)));
        }
    }

    @Test
    void aClassHasOptionsBatchesMiddlewareAndTheInbox(TestBroker broker) {
        var database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:guide;DB_CLOSE_DELAY=-1");
        JdbcSchema.migrate(database).getOrThrow();
        inbox = Inbox.of(database);
        AtomicInteger wrapped = new AtomicInteger();
        broker.start(Worker.builder(Orders.CONTRACT)
                .partial()
                .handlers(new Fulfilment())
                .use((delivery, next) -> {
                    wrapped.incrementAndGet();
                    return next.apply(delivery);
                }));

        for (int twice = 0; twice < 2; twice++) {
            broker.publish(Orders.PLACED, order);
            broker.publish(Orders.SHIP, new Ship("A-1"));
        }
        broker.awaitQuiet();

        assertThat(log).containsExactlyInAnyOrder("A-1", "2 parcels");
        assertThat(wrapped).hasValue(4);
    }

    @Test
    void publishesAndHandles(TestBroker broker) {
        String uri = broker.uri();
        Gateway gateway = new Gateway();

        Worker worker = Worker.builder(Orders.CONTRACT)
                .uri(uri)
                .handle(
                        Orders.BILL,
                        delivery -> gateway.charge(delivery.payload()) ? Result.ok() : Handler.retry("gateway down"))
                .handle(
                        Orders.SHIP,
                        delivery -> Result.ok(),
                        options -> options.prefetch(50).concurrency(4))
                .serve(Orders.QUOTE, request -> Result.ok(new Price(999)))
                .start()
                .getOrThrow();

        try (Client client = Client.builder(Orders.CONTRACT).uri(uri).connect().getOrThrow()) {
            String outcome = client.publish(Orders.PLACED, order)
                    .match(
                            confirmed -> "confirmed as " + confirmed.messageId(),
                            invalid -> "not sent: " + invalid,
                            failure -> "not confirmed: " + failure.getMessage());
            log.add(outcome);
        }

        broker.awaitQuiet();
        worker.close();
        assertThat(log).containsExactly("confirmed as placed-A-1");
        assertThat(gateway.charged).containsExactly(order);
    }

    @Test
    void publishesInEachWay(TestBroker broker) {
        Client client = broker.client(Orders.CONTRACT);

        Outgoing<Ship> ship = Orders.SHIP.message(new Ship("A-1")).correlationId("c-7");

        Result<Confirmed, ValidationError> now = client.publish(ship);
        CompletableFuture<Result<Confirmed, ValidationError>> later = client.publishAsync(ship);
        List<Result<Confirmed, ValidationError>> each = client.publishAll(List.of(ship));

        assertThat(List.of(now, later.join(), each.get(0))).allMatch(Result::isOk);
        assertThat(broker.takeAll("shipping"))
                .hasSize(3)
                .allMatch(sent -> sent.messageId().orElseThrow().equals(ship.messageId()));
    }

    @Test
    void resendsAndCompresses(TestBroker broker) {
        Client.Builder resending = Client.builder(Orders.CONTRACT)
                .resend(Resend.on(Reason.NACKED, Reason.CONNECTION_LOST).maxResends(5));
        Client.Builder compressing = Client.builder(Orders.CONTRACT).compression(Compression.GZIP, 4096);
        Outgoing<OrderPlaced> deflated = Orders.PLACED.message(order).compression(Compression.DEFLATE);

        broker.connect(resending).publish(Orders.PLACED, order).getOrThrow();
        broker.connect(compressing).publish(deflated).getOrThrow();

        assertThat(broker.takeAll("billing"))
                .map(sent -> sent.contentEncoding().orElse("none"))
                .containsExactly("none", "deflate");
    }

    @Test
    void sharesConnectionsAndChainsAPublish(TestBroker broker) {
        String uri = broker.uri();

        Connections connections =
                Connections.builder().uri(uri).connectionName("billing").build();
        Client client = Client.builder(Orders.CONTRACT)
                .connections(connections)
                .connect()
                .getOrThrow();
        Worker.Builder billing =
                Worker.builder(Orders.CONTRACT).connections(connections).partial();

        Handler<OrderPlaced> ship = delivery -> Handler.after(
                client.publish(Orders.SHIP, new Ship(delivery.payload().orderId())));

        try (client;
                Worker worker = billing.handle(Orders.BILL, ship).start().getOrThrow()) {
            client.publish(Orders.PLACED, order).getOrThrow();
            broker.awaitQuiet();
            assertThat(broker.published(Orders.SHIP)).containsExactly(new Ship("A-1"));
            assertThat(broker.connections()).isEqualTo(2);
        }
    }

    @Test
    void crossesBridges(TestBroker broker) {
        Client client = broker.client(Catalogue.CONTRACT);

        client.publish(Orders.PLACED, order).getOrThrow();
        client.publish(Catalogue.SHIP_FROM_CRM, new Ship("A-1")).getOrThrow();

        assertThat(List.of("crm.contacts", "emails", "shipping")).allMatch(queue -> broker.depth(queue) == 1);
    }

    @Test
    void wrapsAnRpcsHandler(TestBroker broker) {
        RpcHandler<Quote, Price, QuoteError> quote = request -> Result.ok(new Price(1000));

        RpcHandler<Quote, Price, QuoteError> discounted =
                request -> quote.handle(request).map(price -> new Price(price.cents() * 9 / 10));

        broker.start(Worker.builder(Orders.CONTRACT).partial().serve(Orders.QUOTE, discounted));
        assertThat(broker.client(Orders.CONTRACT).call(Orders.QUOTE, new Quote("S-1"), ofSeconds(30)))
                .isEqualTo(Result.ok(new Price(900)));
    }

    @Test
    void ordersByKey(TestBroker broker) {
        Handler<OrderPlaced> bill = delivery -> {
            log.add(delivery.payload().orderId());
            return Result.ok();
        };

        Worker.Builder billing = Worker.builder(Orders.CONTRACT)
                .partial()
                .handle(
                        Orders.BILL,
                        bill,
                        options -> options.orderedBy(OrderPlaced::tenant)
                                .prefetch(200)
                                .handlerTimeout(ofSeconds(20)));

        broker.start(billing);
        broker.publish(Orders.PLACED, order);
        broker.publish(Orders.PLACED, Orders.order("A-2", "1.00"));
        broker.awaitQuiet();
        assertThat(log).containsExactly("A-1", "A-2");
    }

    @Test
    void readsAStream(TestBroker broker) {
        String uri = broker.uri();
        List<Long> offsets = new CopyOnWriteArrayList<>();
        Handler<Entry> book = delivery -> {
            offsets.add(delivery.offset().orElseThrow());
            return Result.ok();
        };
        Client client = broker.client(Catalogue.CONTRACT);
        client.publish(Catalogue.BOOKED, new Entry("a", 1)).getOrThrow();
        client.publish(Catalogue.BOOKED, new Entry("a", 2)).getOrThrow();

        Worker.Builder reader = Worker.builder(Catalogue.CONTRACT)
                .partial()
                .handle(Catalogue.READ, book, options -> options.startAt(StreamPosition.offset(1)));

        broker.start(reader);
        broker.awaitQuiet();
        assertThat(offsets).containsExactly(1L);

        StreamPosition yesterday = StreamPosition.time(Instant.now().minus(ofDays(1)));
        StreamWindow window = Worker.builder(Catalogue.CONTRACT)
                .uri(uri)
                .read(Catalogue.READ, yesterday, StreamPosition.next(), book)
                .getOrThrow();

        assertThat(window.handled()).isEqualTo(2);
    }

    private static final class Gateway {
        final List<OrderPlaced> charged = new CopyOnWriteArrayList<>();

        boolean charge(OrderPlaced order) {
            return charged.add(order);
        }
    }
}
