package io.github.amqpcontract.bench.sections;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One order between object and bytes, with no broker. It takes 223 bytes, and a large one 64 KiB. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class CodecBenchmarks {
    /** An {@link Order} with no constraints: the difference in decoding is what they cost. */
    public record Unconstrained(int serial, String customer, String currency, BigDecimal total, List<Line> lines) {
        public record Line(String sku, int quantity, long cents) {}
    }

    private final Command<Order> orders = OrderWorkload.QUORUM.orders();
    private final Schema<Unconstrained> unconstrained = Schema.of(Unconstrained.class);
    private final Order order = OrderWorkload.QUORUM.order(1);
    private final Encoded message = orders.message(order).encode().getOrThrow();
    private final byte[] body = message.body();
    private final Order large = OrderWorkload.LARGE.order(1);
    private final Encoded largeMessage = orders.message(large).encode().getOrThrow();
    private final byte[] largeBody = largeMessage.body();
    private final ObjectWriter writer = new ObjectMapper().writerFor(Order.class);
    private final ObjectReader reader = new ObjectMapper().readerFor(Order.class);
    private final Validator validator = Validation.byDefaultProvider()
            .configure()
            .messageInterpolator(new ParameterMessageInterpolator())
            .buildValidatorFactory()
            .getValidator();

    @Benchmark
    public Encoded encodeOurs() {
        return orders.schema().encode(order, Limits.defaults()).getOrThrow();
    }

    @Benchmark
    public Encoded encodeOursWithIdAndAddress() {
        return orders.message(order).encode().getOrThrow();
    }

    @Benchmark
    public byte[] encodeJackson() throws IOException {
        return writer.writeValueAsBytes(order);
    }

    @Benchmark
    public Order decodeOurs() {
        return orders.schema().decode(message).getOrThrow();
    }

    @Benchmark
    public Unconstrained decodeOursUnconstrained() {
        return unconstrained.decode(message).getOrThrow();
    }

    @Benchmark
    public Order decodeJackson() throws IOException {
        return reader.readValue(body);
    }

    @Benchmark
    public Encoded encodeLargeOurs() {
        return orders.schema().encode(large, Limits.defaults()).getOrThrow();
    }

    @Benchmark
    public byte[] encodeLargeJackson() throws IOException {
        return writer.writeValueAsBytes(large);
    }

    @Benchmark
    public Order decodeLargeOurs() {
        return orders.schema().decode(largeMessage).getOrThrow();
    }

    @Benchmark
    public Order decodeLargeJackson() throws IOException {
        return reader.readValue(largeBody);
    }

    @Benchmark
    public Set<ConstraintViolation<Order>> validateHibernate() {
        return validator.validate(order);
    }
}
