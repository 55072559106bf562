package io.github.amqpcontract.bench.sections;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.Field;
import com.google.protobuf.Type;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.RatioTable;
import io.github.amqpcontract.bench.measure.Rivals;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.protobuf.Protobuf;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Compression and protobuf, with no broker: a round writes each body and reads it back. */
record BodyTrials(BenchEnvironment bench) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A generated message that protobuf-java brings, with text, numbers, enums and repeated messages. */
    private static final Schema<Type> PROTOBUF = Protobuf.schema(Type.getDefaultInstance());

    void addTo(RatioTable table) throws Exception {
        for (int parts : List.of(7, 700, 7_000)) {
            var size = new Size(700_000 / (parts + 20), 700_000 / (parts + 20));
            table.add(String.format(Locale.ROOT, "Gzip, an order of %,d lines", parts), size, gzip(parts));
        }
        for (int parts : List.of(7, 700, 7_000)) {
            var size = new Size(1_400_000 / parts, 1_400_000 / parts);
            table.add(String.format(Locale.ROOT, "Protobuf, %,d nested messages", parts), size, protobuf(parts));
        }
    }

    private Rivals gzip(int lines) {
        Order order = Order.numbered(0, Order.lines(lines));
        Command<Order> orders = OrderWorkload.QUORUM.orders();
        return Rivals.ours(repeating(
                        order,
                        () -> orders.schema()
                                .decode(orders.message(order)
                                        .compression(Compression.GZIP)
                                        .encode()
                                        .getOrThrow())
                                .getOrThrow()))
                .and("Jackson and the JDK", repeating(order, () -> {
                    var bytes = new ByteArrayOutputStream();
                    JSON.writeValue(new GZIPOutputStream(bytes), order);
                    return JSON.readValue(
                            new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray())), Order.class);
                }));
    }

    private Rivals protobuf(int fields) {
        Type.Builder type = Type.newBuilder().setName("shop.Order");
        for (int i = 1; i <= fields; i++) {
            type.addFieldsBuilder()
                    .setName("field_" + i)
                    .setJsonName("field" + i)
                    .setNumber(i)
                    .setKind(Field.Kind.TYPE_STRING);
        }
        Type message = type.build();
        return Rivals.ours(repeating(
                        message,
                        () -> PROTOBUF.decode(PROTOBUF.encode(message, Limits.defaults())
                                        .getOrThrow())
                                .getOrThrow()))
                .and("protobuf-java", repeating(message, () -> Type.parseFrom(message.toByteArray())));
    }

    private <T> Trial<RoundSample> repeating(T expected, Callable<T> roundTrip) {
        return times -> bench.measure(times, () -> {
            T last = roundTrip.call();
            for (int i = 1; i < times; i++) {
                last = roundTrip.call();
            }
            if (!expected.equals(last)) {
                throw new IllegalStateException("A body was not read back as it was written.");
            }
        });
    }
}
