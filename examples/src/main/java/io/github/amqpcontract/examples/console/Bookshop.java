package io.github.amqpcontract.examples.console;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The contract that {@code ./run demo console} shows. */
public final class Bookshop {
    public record OrderLine(
            @Pattern(regexp = "978\\d{10}") String isbn,
            @Min(1) @Max(20) int quantity) {}

    public record BookOrder(
            @Header("x-shop") @NotBlank String shop,
            @NotBlank String orderId,
            @Pattern(regexp = "eu|us") String region,
            @Email String customer,
            @NotEmpty List<OrderLine> lines,
            @Positive BigDecimal total) {}

    public record PaymentTaken(
            @NotBlank String orderId,
            @Email String customer,
            @Positive BigDecimal amount) {}

    public record ShipParcel(@NotBlank String orderId, Optional<@Size(max = 12) String> postcode) {}

    public record StockQuery(@Pattern(regexp = "978\\d{10}") String isbn) {}

    public record StockLevel(int copies) {}

    static final Exchange ORDERS = Exchange.topic("orders");
    static final Exchange PAYMENTS = Exchange.topic("payments");

    public static final Event<BookOrder> ORDERED =
            Event.of(ORDERS, "order.{region}.placed", BookOrder.class).summary("A customer has ordered some books.");
    public static final Subscription<BookOrder> BILL =
            ORDERED.consumedBy(Queue.quorum("billing").deadLetterQueue());
    public static final Subscription<BookOrder> COUNT = ORDERED.consumedBy(
            Queue.quorum("analytics").maxLength(100_000).dropHead().dropPoison());

    public static final Event<PaymentTaken> PAID = Event.of(PAYMENTS, "payment.taken", PaymentTaken.class)
            .partitionedBy("customer")
            .summary("An order has been paid for.");
    public static final Subscription<PaymentTaken> MAIL = PAID.consumedBy(
            Queue.quorum("receipts").retry(Retry.ttlBackoff().maxRetries(2)).deadLetterQueue());
    public static final Subscription<PaymentTaken> BOOK =
            PAID.consumedBy(Queue.quorum("ledger").partitions(4).deadLetterQueue());

    public static final Command<ShipParcel> SHIP = Command.of(
                    ORDERS, "order.ship", Queue.quorum("shipping").deadLetterQueue(), ShipParcel.class)
            .summary("Asks the warehouse to send an order.");
    public static final Rpc<StockQuery, StockLevel, Void> STOCK = Rpc.of(
                    Queue.classic("stock").dropPoison(), StockQuery.class, StockLevel.class)
            .summary("Asks how many copies of a book there are.");

    public static final Contract CONTRACT = Contract.of(Bookshop.class);

    private Bookshop() {}
}
