package io.github.amqpcontract.tools;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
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
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A contract with one of everything. Its export is stored as format-1.json, so it never changes on the wire. */
public final class ShopContract {
    enum Region {
        @JsonProperty("eu")
        EUROPE,
        @JsonProperty("us")
        AMERICA
    }

    record Line(
            @Pattern(regexp = "[A-Z]-\\d+") String sku,
            @Positive @Max(99) int quantity) {}

    record Category(String name, List<Category> children) {}

    sealed interface Payment {
        record Card(@Size(min = 4, max = 4) String last4) implements Payment {}

        record Invoice(LocalDate due) implements Payment {}
    }

    record Placed(
            @MessageId UUID eventId,
            @Header("x-tenant") @NotBlank String tenant,
            @Header("x-budget") Optional<BigDecimal> budget,
            @JsonPropertyDescription("Where it ships to.") Region region,
            @JsonProperty("placed_at") Instant placedAt,
            @Size(min = 1) List<Line> lines,
            Payment payment,
            Map<Region, @Positive Long> stock,
            @Nullable Category category,
            Optional<@Email String> contact) {}

    record Ship(String orderId) {}

    record Quote(String sku) {}

    record Price(long cents) {}

    sealed interface QuoteError {
        record UnknownSku(String sku) implements QuoteError {}

        record Closed() implements QuoteError {}
    }

    static final Exchange ORDERS = Exchange.topic("orders");
    static final Queue BILLING =
            Queue.quorum("billing").retry(Retry.ttlBackoff()).deadLetterQueue();
    static final Queue SHIPPING =
            Queue.quorum("shipping").retry(Retry.immediateRequeue()).deadLetterQueue();

    public static final Event<Placed> PLACED = Event.of(ORDERS, "order.{region}.{tenant}.placed", Placed.class)
            .summary("An order was placed")
            .description("Sent once the customer\nhas confirmed – für alle.");
    public static final Subscription<Placed> BILL = PLACED.consumedBy(BILLING).summary("Bills it");
    public static final Command<Ship> SHIP = Command.of(ORDERS, "order.ship", SHIPPING, Ship.class);
    public static final Rpc<Quote, Price, QuoteError> QUOTE =
            Rpc.of(Queue.classic("quotes").dropPoison(), Quote.class, Price.class, QuoteError.class);

    static final Contract CONTRACT = Contract.of(ShopContract.class);

    private ShopContract() {}
}
