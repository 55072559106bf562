package io.github.amqpcontract.examples.console;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.function.Consumer;

/** The bookshop's handlers, each with a way to fail. Nothing handles the queue {@code analytics}, so it grows. */
final class BookshopServices {
    private static final BigDecimal CARD_LIMIT = new BigDecimal("500");

    private BookshopServices() {}

    static Worker.Builder worker(Client client, Consumer<String> out) {
        return Worker.builder(Bookshop.CONTRACT)
                .partial()
                .handle(Bookshop.BILL, delivery -> told(delivery, bill(delivery.payload(), client), out))
                .handle(Bookshop.MAIL, delivery -> told(delivery, mail(delivery), out))
                .handle(Bookshop.SHIP, delivery -> told(delivery, ship(delivery.payload()), out))
                .handle(Bookshop.BOOK, delivery -> told(delivery, Result.ok(), out))
                .serve(
                        Bookshop.STOCK,
                        request -> Result.ok(new Bookshop.StockLevel(
                                Math.floorMod(request.payload().isbn().hashCode(), 40))));
    }

    private static Result<Void, HandlerError> bill(Bookshop.BookOrder order, Client client) {
        if (order.total().compareTo(CARD_LIMIT) > 0) {
            return Handler.reject(order.total() + " is over the card's limit");
        }
        return client.publish(
                                Bookshop.PAID,
                                new Bookshop.PaymentTaken(order.orderId(), order.customer(), order.total()))
                        .isOk()
                ? Result.ok()
                : Handler.retry("the payment was not confirmed");
    }

    /** One mail server is down for ten seconds in every thirty, so a replay at a better time works. */
    private static Result<Void, HandlerError> mail(Delivery<Bookshop.PaymentTaken> delivery) {
        boolean down = Instant.now().getEpochSecond() % 30 < 10;
        return down && delivery.payload().customer().endsWith(".org")
                ? Handler.retry("the mail server of example.org does not answer")
                : Result.ok();
    }

    /** The bug: the contract says that a postcode is optional. */
    private static Result<Void, HandlerError> ship(Bookshop.ShipParcel parcel) {
        return parcel.postcode().orElseThrow().isBlank() ? Handler.reject("the postcode is blank") : Result.ok();
    }

    private static Result<Void, HandlerError> told(
            Delivery<?> delivery, Result<Void, HandlerError> result, Consumer<String> out) {
        String what = delivery.source().queue().name()
                + (result.isOk() ? " handled " : " failed on ")
                + delivery.messageId().orElse("a message");
        if (delivery.headers().containsKey("x-amqp-contract-pass")) {
            boolean edited = delivery.headers().containsKey("x-amqp-contract-edited");
            out.accept(what + (edited ? ", which was edited and replayed." : ", which was replayed."));
        } else if (delivery.raw()
                .appId()
                .filter("amqp-contract-console"::equals)
                .isPresent()) {
            out.accept(what + ", a test message.");
        }
        return result;
    }
}
