package io.github.amqpcontract.bench.codec;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonPOJOBuilder;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The benchmarks' order as other kinds of type, each with the same constraints. */
@SuppressWarnings("NullAway.Init") // setters fill the fields
public final class OrderTypes {
    private OrderTypes() {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Annotated(
            @PositiveOrZero int serial,
            @NotBlank @JsonAlias("oldCustomer") String customer,

            @Size(min = 3, max = 3) @JsonAlias("oldCurrency")
            String currency,

            @Positive BigDecimal total,
            @NotEmpty List<AnnotatedLine> lines) {}

    public record AnnotatedLine(
            @NotBlank @JsonAlias("oldSku") String sku,
            @Positive int quantity,
            @PositiveOrZero long cents) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    @JsonSubTypes({@JsonSubTypes.Type(Placed.class), @JsonSubTypes.Type(Cancelled.class)})
    public sealed interface Change {}

    public record Placed(
            @PositiveOrZero int serial,
            @NotBlank String customer,
            @Size(min = 3, max = 3) String currency,
            @Positive BigDecimal total,
            @NotEmpty List<Position> lines)
            implements Change {}

    public record Cancelled(int serial) implements Change {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    @JsonSubTypes({@JsonSubTypes.Type(Goods.class), @JsonSubTypes.Type(Fee.class)})
    public sealed interface Position {}

    public record Goods(
            @NotBlank String sku,
            @Positive int quantity,
            @PositiveOrZero long cents) implements Position {}

    public record Fee(long cents) implements Position {}

    /** An order whose lines have the other common types of value, and an optional one that most of them lack. */
    public record Varied(
            @PositiveOrZero int serial,
            @NotBlank String customer,
            @Size(min = 3, max = 3) String currency,
            @Positive BigDecimal total,
            @NotEmpty List<VariedLine> lines) {}

    public record VariedLine(
            @NotBlank String sku,
            UUID id,
            Instant due,
            State state,
            double grams,
            boolean gift,
            Optional<String> note,
            List<String> tags,
            Map<String, Integer> stock) {}

    public enum State {
        OPEN,
        SHIPPED
    }

    public static class Bean {
        @PositiveOrZero
        private int serial;

        @NotBlank
        private String customer;

        @Size(min = 3, max = 3)
        private String currency;

        @Positive
        private BigDecimal total;

        @NotEmpty
        private List<BeanLine> lines;

        public int getSerial() {
            return serial;
        }

        public String getCustomer() {
            return customer;
        }

        public String getCurrency() {
            return currency;
        }

        public BigDecimal getTotal() {
            return total;
        }

        public List<BeanLine> getLines() {
            return lines;
        }

        public void setSerial(int serial) {
            this.serial = serial;
        }

        public void setCustomer(String customer) {
            this.customer = customer;
        }

        public void setCurrency(String currency) {
            this.currency = currency;
        }

        public void setTotal(BigDecimal total) {
            this.total = total;
        }

        public void setLines(List<BeanLine> lines) {
            this.lines = lines;
        }
    }

    public static class BeanLine {
        @NotBlank
        private String sku;

        @Positive
        private int quantity;

        @PositiveOrZero
        private long cents;

        public String getSku() {
            return sku;
        }

        public int getQuantity() {
            return quantity;
        }

        public long getCents() {
            return cents;
        }

        public void setSku(String sku) {
            this.sku = sku;
        }

        public void setQuantity(int quantity) {
            this.quantity = quantity;
        }

        public void setCents(long cents) {
            this.cents = cents;
        }
    }

    /** What Lombok generates for {@code @Value @Builder @Jacksonized}. */
    @JsonDeserialize(builder = Built.Builder.class)
    public static final class Built {
        @PositiveOrZero
        private final int serial;

        @NotBlank
        private final String customer;

        @Size(min = 3, max = 3)
        private final String currency;

        @Positive
        private final BigDecimal total;

        @NotEmpty
        private final List<BuiltLine> lines;

        private Built(Builder from) {
            serial = from.serial;
            customer = from.customer;
            currency = from.currency;
            total = from.total;
            lines = from.lines;
        }

        public int getSerial() {
            return serial;
        }

        public String getCustomer() {
            return customer;
        }

        public String getCurrency() {
            return currency;
        }

        public BigDecimal getTotal() {
            return total;
        }

        public List<BuiltLine> getLines() {
            return lines;
        }

        @JsonPOJOBuilder(withPrefix = "")
        public static final class Builder {
            private int serial;
            private String customer;
            private String currency;
            private BigDecimal total;
            private List<BuiltLine> lines;

            public Builder serial(int serial) {
                this.serial = serial;
                return this;
            }

            public Builder customer(String customer) {
                this.customer = customer;
                return this;
            }

            public Builder currency(String currency) {
                this.currency = currency;
                return this;
            }

            public Builder total(BigDecimal total) {
                this.total = total;
                return this;
            }

            public Builder lines(List<BuiltLine> lines) {
                this.lines = lines;
                return this;
            }

            public Built build() {
                return new Built(this);
            }
        }
    }

    @JsonDeserialize(builder = BuiltLine.Builder.class)
    public static final class BuiltLine {
        @NotBlank
        private final String sku;

        @Positive
        private final int quantity;

        @PositiveOrZero
        private final long cents;

        private BuiltLine(Builder from) {
            sku = from.sku;
            quantity = from.quantity;
            cents = from.cents;
        }

        public String getSku() {
            return sku;
        }

        public int getQuantity() {
            return quantity;
        }

        public long getCents() {
            return cents;
        }

        @JsonPOJOBuilder(withPrefix = "")
        public static final class Builder {
            private String sku;
            private int quantity;
            private long cents;

            public Builder sku(String sku) {
                this.sku = sku;
                return this;
            }

            public Builder quantity(int quantity) {
                this.quantity = quantity;
                return this;
            }

            public Builder cents(long cents) {
                this.cents = cents;
                return this;
            }

            public BuiltLine build() {
                return new BuiltLine(this);
            }
        }
    }
}
