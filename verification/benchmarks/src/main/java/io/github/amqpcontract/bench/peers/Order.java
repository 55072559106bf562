package io.github.amqpcontract.bench.peers;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

/** The payload. Only this library checks its constraints. */
public record Order(
        @PositiveOrZero int serial,
        @NotBlank String customer,
        @Size(min = 3, max = 3) String currency,
        @Positive BigDecimal total,
        @NotEmpty List<@Valid Line> lines) {

    public record Line(
            @NotBlank String sku,
            @Positive int quantity,
            @PositiveOrZero long cents) {}

    /** These make a body of 223 bytes. */
    public static final List<Line> THREE_LINES = lines(3);

    /** These make a body of 64 KiB, to within a line. */
    public static final List<Line> MANY_LINES = lines(1_454);

    /** So that every serial has seven digits, and every body the same size. */
    private static final int FIRST_SERIAL = 1_000_000;

    private static final List<String> CUSTOMERS =
            IntStream.range(10_000, 11_000).mapToObj(id -> "customer-" + id).toList();

    private static final BigDecimal TOTAL = new BigDecimal("123.45");

    public static Order numbered(int number, List<Line> lines) {
        return new Order(FIRST_SERIAL + number, CUSTOMERS.get(number % CUSTOMERS.size()), "EUR", TOTAL, lines);
    }

    public int number() {
        return serial - FIRST_SERIAL;
    }

    public static List<Line> lines(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Line("SKU-" + (1_000 + i), 1 + i % 9, 1_250 + i))
                .toList();
    }
}
