package parcels;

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
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The contract. Its types use many features, so that each version of Jackson and of the validator meets them. */
public final class Parcels {
    /** What the handler is to do with a parcel. */
    public enum Treatment {
        ACCEPT,
        RETRY_ONCE,
        REJECT,
        HOLD_UNTIL_THE_DRAIN
    }

    public record Item(@NotBlank String name, @Positive BigDecimal value) {}

    public record Parcel(
            @MessageId String id,
            @Header("x-sender") String sender,
            @Pattern(regexp = "[a-z]{2}") String country,
            Treatment treatment,
            Instant postedAt,
            @Size(min = 1) List<Item> items,
            Optional<String> note) {}

    public record PostageRequest(String country) {}

    public record Postage(long cents) {}

    public sealed interface PostageError {
        record NotServed(String country) implements PostageError {}
    }

    static final Queue PARCELS = Queue.quorum("parcels")
            .retry(Retry.ttlBackoff().initialDelay(Duration.ofMillis(100)))
            .deadLetterQueue();

    public static final Event<Parcel> POSTED =
            Event.of(Exchange.topic("post"), "parcel.{country}.posted", Parcel.class);
    public static final Subscription<Parcel> SORT = POSTED.consumedBy(PARCELS);
    public static final Rpc<PostageRequest, Postage, PostageError> POSTAGE =
            Rpc.of(Queue.classic("postage").dropPoison(), PostageRequest.class, Postage.class, PostageError.class);

    public static final Contract CONTRACT = Contract.of(Parcels.class);

    private Parcels() {}

    static Parcel parcel(String id, Treatment treatment) {
        return new Parcel(
                id,
                "acme",
                "fr",
                treatment,
                Instant.parse("2026-03-04T09:40:01.123Z"),
                List.of(new Item("café", new BigDecimal("149.90"))),
                Optional.of("fragile"));
    }
}
