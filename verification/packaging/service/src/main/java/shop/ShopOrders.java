package shop;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.MessageId;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.util.Optional;

public final class ShopOrders {
    public record OrderPlaced(
            @MessageId String eventId,
            @Header("x-tenant") String tenant,
            @NotBlank String orderId,
            String region,
            @Positive BigDecimal total,
            Optional<String> note) {}

    public record Ship(String orderId) {}

    public record Quote(String sku) {}

    public record Price(long cents) {}

    public sealed interface QuoteError {
        record UnknownSku(String sku) implements QuoteError {}
    }

    static final Exchange ORDERS = Exchange.topic("orders");
    static final Queue BILLING =
            Queue.quorum("billing").retry(Retry.ttlBackoff()).deadLetterQueue();
    static final Queue SHIPPING =
            Queue.quorum("shipping").retry(Retry.immediateRequeue()).deadLetterQueue();

    public static final Event<OrderPlaced> PLACED = Event.of(ORDERS, "order.{region}.placed", OrderPlaced.class);
    public static final Subscription<OrderPlaced> BILL = PLACED.consumedBy(BILLING);
    public static final Command<Ship> SHIP = Command.of(ORDERS, "order.ship", SHIPPING, Ship.class);
    public static final Rpc<Quote, Price, QuoteError> QUOTE =
            Rpc.of(Queue.classic("quotes").dropPoison(), Quote.class, Price.class, QuoteError.class);

    public static final Contract CONTRACT = Contract.of(ShopOrders.class);
}
