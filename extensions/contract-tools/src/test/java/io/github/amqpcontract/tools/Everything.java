package io.github.amqpcontract.tools;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Part;
import jakarta.validation.Constraint;
import jakarta.validation.Payload;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Negative;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** Message types that between them use every kind of value, constraint and Jackson annotation that a schema shows. */
@SuppressWarnings("ArrayRecordComponent") // arrays are among the kinds
final class Everything {
    enum Size3 {
        S,
        M,
        L
    }

    record Scalars(
            boolean flag,
            byte tiny,
            short small,
            char letter,
            float single,
            double real,
            BigInteger huge,
            BigDecimal exact,
            UUID id,
            byte[] bytes,
            Instant at,
            OffsetDateTime offset,
            LocalDate day,
            LocalDateTime local,
            YearMonth month,
            Duration length,
            Size3 size) {}

    @Size(max = 3)
    @Constraint(validatedBy = {})
    @Retention(RetentionPolicy.RUNTIME)
    @interface Brief {
        String message() default "is too long";

        Class<?>[] groups() default {};

        Class<? extends Payload>[] payload() default {};
    }

    record Constrained(
            @NotBlank @Pattern(regexp = "[a-c ]*") String code,
            @Brief String brief,
            @Min(-5) OptionalInt floor,
            @Range(min = -9, max = 500) int ranged,
            @DecimalMax(value = "10.5", inclusive = false) BigDecimal price,
            @Size(max = 2) List<List<@Negative Integer>> grid,
            Map<@Size(max = 5) String, Optional<@Positive Long>> counts,
            Set<@Nullable Size3> sizes,
            int[] numbers) {
        @AssertTrue
        boolean isSane() {
            return ranged != 7;
        }
    }

    record Code(@JsonValue @Size(max = 9) String text) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Code {}
    }

    record Point(int x, Optional<Integer> y) {}

    record Box<T>(T content) {}

    static final class Bean {
        private String label = "";

        @NotBlank
        public String getLabel() {
            return label;
        }

        public void setLabel(String label) {
            this.label = label;
        }
    }

    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    record Annotated(
            Code productCode,
            @JsonFormat(pattern = "dd/MM/uuuu") LocalDate birthDay,
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) Instant epoch,
            @JsonFormat(shape = JsonFormat.Shape.STRING) BigDecimal asText,
            @JsonSerialize(using = ToStringSerializer.class) long bigId,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            String kept,

            @JsonIgnore @Nullable String secret,
            @JsonUnwrapped(prefix = "at_") Point point,
            Box<Size3> boxed,
            Box<List<Point>> boxes,
            Bean bean,
            Wrapped wrapped) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
    sealed interface Wrapped {
        @JsonTypeName("one")
        record One(int value) implements Wrapped {}

        @JsonTypeName("two")
        record Two(String value) implements Wrapped {}
    }

    sealed interface Tree {
        record Leaf(int value) implements Tree {}

        record Fork(Tree left, Optional<Tree> right, Optional<Leaf> marker) implements Tree {}
    }

    sealed interface Signal {
        record Start(
                @Header("x-level") @Min(0) int level,
                @Header("x-cost") BigDecimal cost) implements Signal {}

        record Stop(
                @Header("x-level") Optional<Size3> level,
                @Header("x-at") Instant at,
                String why) implements Signal {}
    }

    static final List<Class<?>> TYPES = List.of(
            Scalars.class, Constrained.class, Annotated.class, Tree.class, Signal.class, ShopContract.Placed.class);

    private Everything() {}

    static Contract contract() {
        return Contract.of(TYPES.stream()
                .map(type -> Event.of(Exchange.topic("all"), type.getSimpleName(), type)
                        .externalConsumers())
                .toArray(Part[]::new));
    }
}
