package parcels;

import io.github.amqpcontract.Header;
import io.github.amqpcontract.MessageId;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.util.List;
import lombok.AllArgsConstructor;
import lombok.Builder;
import lombok.Data;
import lombok.NoArgsConstructor;
import lombok.Value;
import lombok.extern.jackson.Jacksonized;
import org.jspecify.annotations.Nullable;

/** A shipment in each of Lombok's usual styles. */
public final class LombokShipments {
    public sealed interface Payment {}

    @Value
    public static final class Card implements Payment {
        @Pattern(regexp = "[0-9]{4}")
        String last4;
    }

    @Value
    public static final class Cash implements Payment {}

    @Value
    public static class WithValue {
        @MessageId
        String id;

        @Header("x-tenant")
        String tenant;

        String region;

        @Positive
        long cents;

        boolean isGift;

        @Size(max = 10)
        @Nullable
        String note;

        @Nullable
        Integer priority;

        List<@NotBlank String> tags;
        Payment payment;
    }

    @Value
    @Builder
    public static class WithBuilder {
        @MessageId
        String id;

        @Header("x-tenant")
        String tenant;

        String region;

        @Positive
        long cents;

        boolean isGift;

        @Size(max = 10)
        @Nullable
        String note;

        @Builder.Default
        int priority = 5;

        List<@NotBlank String> tags;
        Payment payment;
    }

    @Value
    @Builder
    @Jacksonized
    public static class WithJacksonized {
        @MessageId
        String id;

        @Header("x-tenant")
        String tenant;

        String region;

        @Positive
        long cents;

        boolean isGift;

        @Size(max = 10)
        @Nullable
        String note;

        @Builder.Default
        int priority = 5;

        List<@NotBlank String> tags;
        Payment payment;
    }

    @Data
    @NoArgsConstructor
    @AllArgsConstructor
    public static class WithData {
        @MessageId
        private String id;

        @Header("x-tenant")
        private String tenant;

        private String region;

        @Positive
        private long cents;

        private boolean isGift;

        @Size(max = 10)
        private @Nullable String note;

        private @Nullable Integer priority;
        private List<@NotBlank String> tags;
        private Payment payment;
    }

    @Value
    @Builder
    public static class NextWithBuilder {
        @MessageId
        String id;

        @Header("x-tenant")
        String tenant;

        String region;

        @Positive
        long cents;

        boolean isGift;

        @Size(max = 10)
        @Nullable
        String note;

        @Builder.Default
        int priority = 5;

        List<@NotBlank String> tags;
        Payment payment;
        int weight;

        @Builder.Default
        String colour = "brown";
    }

    private LombokShipments() {}
}
