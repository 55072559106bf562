package parcels;

import io.github.amqpcontract.Header;
import io.github.amqpcontract.MessageId;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A shipment as a Java record. Each other way to write one must be the same message. */
public record RecordShipment(
        @MessageId String id,
        @Header("x-tenant") String tenant,
        String region,
        @Positive long cents,
        boolean gift,
        @Size(max = 10) @Nullable String note,
        @Nullable Integer priority,
        List<@NotBlank String> tags,
        Payment payment) {

    public sealed interface Payment {}

    public record Card(@Pattern(regexp = "[0-9]{4}") String last4) implements Payment {}

    public record Cash() implements Payment {}
}
