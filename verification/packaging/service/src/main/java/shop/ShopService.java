package shop;

import static java.time.Duration.ofSeconds;

import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.worker.Worker;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import shop.ShopOrders.OrderPlaced;
import shop.ShopOrders.Price;
import shop.ShopOrders.Quote;
import shop.ShopOrders.QuoteError;
import shop.ShopOrders.Ship;

public final class ShopService {
    private static final CountDownLatch UNHANDLED = new CountDownLatch(4);

    public static void main(String[] arguments) throws InterruptedException {
        String uri = arguments[0];
        System.out.println("in a module: " + Client.class.getModule().isNamed());

        Worker worker = Worker.builder(ShopOrders.CONTRACT)
                .uri(uri)
                .connectionFactory(factory -> factory.setRequestedFrameMax(65_536))
                .handlers(new ShopHandlers())
                .handle(
                        ShopOrders.SHIP,
                        delivery -> done("shipped " + delivery.payload().orderId()),
                        options -> options.prefetch(50).concurrency(4))
                .drainTimeout(ofSeconds(30))
                .start()
                .getOrThrow();

        try (worker;
                Client client =
                        Client.builder(ShopOrders.CONTRACT).uri(uri).connect().getOrThrow()) {
            publish(client);
            call(client);
            if (!UNHANDLED.await(60, TimeUnit.SECONDS)) {
                throw new IllegalStateException(UNHANDLED.getCount() + " messages were not handled");
            }
        }
    }

    static OrderPlaced order(String id, int total) {
        return new OrderPlaced("e-1", "acme", id, "eu", BigDecimal.valueOf(total), Optional.empty());
    }

    private static void publish(Client client) {
        Result<Confirmed, ValidationError> sent = client.publish(ShopOrders.PLACED, order("A-1", 10));

        Outgoing<Ship> ship = ShopOrders.SHIP.message(new Ship("A-1"));
        client.publish(ship.correlationId("c-7")).getOrThrow();
        CompletableFuture<Result<Confirmed, ValidationError>> later = client.publishAsync(ship);
        List<Result<Confirmed, ValidationError>> each = client.publishAll(List.of(ship));
        System.out.println("confirmed: " + sent.isOk() + " " + later.join().isOk() + " "
                + each.get(0).isOk());

        if (client.publish(ShopOrders.PLACED, order(" ", 0))
                instanceof Result.Err<Confirmed, ValidationError> invalid) {
            System.out.println("invalid: "
                    + invalid.error().issues().stream()
                            .map(issue -> issue.path())
                            .sorted()
                            .toList());
        }
    }

    private static void call(Client client) {
        Result<Price, CallError<QuoteError>> price = client.call(ShopOrders.QUOTE, new Quote("S-1"), ofSeconds(60));
        System.out.println("price: " + price.getOrThrow().cents());

        if (client.call(ShopOrders.QUOTE, new Quote("S-0"), ofSeconds(60))
                        instanceof Result.Err<Price, CallError<QuoteError>> failed
                && failed.error() instanceof CallError.Declared<QuoteError> declared) {
            System.out.println("unknown: " + declared.error());
        }
    }

    static <E> Result<Void, E> done(String what) {
        System.out.println(what);
        UNHANDLED.countDown();
        return Result.ok();
    }
}
