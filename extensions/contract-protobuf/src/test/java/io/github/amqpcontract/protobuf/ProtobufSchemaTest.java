package io.github.amqpcontract.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import com.google.protobuf.UnknownFieldSet;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.protobuf.generated.Legacy.Strict;
import io.github.amqpcontract.protobuf.generated.Payments.Declined;
import io.github.amqpcontract.protobuf.generated.Payments.Paid;
import io.github.amqpcontract.protobuf.generated.Payments.Region;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProtobufSchemaTest {
    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Schema<Paid> PAID = Protobuf.schema(Paid.getDefaultInstance());
    private static final Schema<Strict> STRICT = Protobuf.schema(Strict.getDefaultInstance());
    private static final Limits LIMITS = Limits.defaults();

    private static Encoded body(int... bytes) {
        byte[] body = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            body[i] = (byte) bytes[i];
        }
        return Encoded.builder("", "").body(body).build();
    }

    @Test
    void writesTheBinaryFormAndReadsItBack() {
        Paid paid = Paid.newBuilder()
                .setOrderId("Ä-1")
                .addLines(Paid.Line.newBuilder().setSku("tea"))
                .putExtras("gift", Paid.Line.getDefaultInstance())
                .build();

        Encoded message = PAID.encode(paid, LIMITS).getOrThrow();

        assertThat(message.contentType()).contains("application/x-protobuf");
        assertThat(message.body()).isEqualTo(paid.toByteArray());
        assertThat(PAID.decode(message).getOrThrow()).isEqualTo(paid);
        assertThat(PAID.decode(body()).getOrThrow()).isEqualTo(Paid.getDefaultInstance());
    }

    @Test
    void keepsFieldsAndEnumValuesFromANewerProducer() {
        assertThat(PAID.decode(body(15 << 3, 7)).getOrThrow().toByteArray()).containsExactly(15 << 3, 7);
        assertThat(STRICT.decode(body(1 << 3 | 2, 1, 'a', 2 << 3, 9))
                        .getOrThrow()
                        .hasLevel())
                .isFalse();
    }

    @Test
    void refusesWhatItWouldMisread() {
        assertThat(PAID.decode(body(1 << 3 | 2, 5, 'a')).toString())
                .contains("Err", "not valid application/x-protobuf");
        assertThat(PAID.decode(body(1 << 3, 5)).toString())
                .contains("field 1 is not encoded as the string payments.Paid.order_id");
        assertThat(PAID.decode(body(4 << 3 | 2, 2, 1 << 3, 5)).toString()).contains("payments.Paid.Line.sku");
        assertThat(PAID.decode(body(15 << 3 | 4, 2 << 3, 5)).isErr()).isTrue();
        assertThat(PAID.decode(body().toBuilder()
                                .contentType("application/json")
                                .build())
                        .toString())
                .contains("is JSON");
        assertThat(STRICT.decode(body()).toString()).contains("required", "id");
    }

    @Test
    void refusesToWriteWhatWouldNotReadBack() {
        Schema<DynamicMessage> dynamic = Protobuf.schema(DynamicMessage.getDefaultInstance(Paid.getDescriptor()));

        assertThat(STRICT.encode(Strict.newBuilder().buildPartial(), LIMITS).toString())
                .contains("lacks the required id");
        assertThat(PAID.encode(Paid.newBuilder().setOrderId("\ud800").build(), LIMITS)
                        .toString())
                .contains("surrogate");
        assertThat(dynamic.encode(DynamicMessage.getDefaultInstance(Declined.getDescriptor()), LIMITS)
                        .toString())
                .contains("payments.Declined and not a payments.Paid");
    }

    @Test
    void writerAndReaderKeepTheSameLimits() {
        Paid deep = Paid.getDefaultInstance();
        for (int level = 0; level < 5; level++) {
            deep = Paid.newBuilder().setPrevious(deep).build();
        }
        Encoded message = PAID.encode(deep, LIMITS.maxNesting(5)).getOrThrow();

        assertThat(PAID.decode(message, LIMITS.maxNesting(5)).getOrThrow()).isEqualTo(deep);
        assertThat(PAID.decode(message, LIMITS.maxNesting(4)).isErr()).isTrue();
        assertThat(PAID.encode(deep, LIMITS.maxNesting(4)).toString()).contains("maxNesting");
        assertThat(PAID.decode(message, LIMITS.maxBodyBytes(4)).toString()).contains("maxBodyBytes");
        assertThat(PAID.encode(deep, LIMITS.maxBodyBytes(4)).toString()).contains("maxBodyBytes");
    }

    @Test
    void aMessageThatIsTooDeepForTheStackIsRefusedByItsLimit() {
        Paid deep = Paid.getDefaultInstance();
        for (int level = 0; level < 200_000; level++) {
            deep = Paid.newBuilder().setPrevious(deep).build();
        }

        assertThat(PAID.encode(deep, LIMITS).toString()).contains("maxNesting");
    }

    @Test
    void aQuestionMarkIsToldFromHalfASurrogatePairAtAnyDepth() {
        for (String sku : List.of("tea?", "?\ud83c\udf75", "tea\ud83c", "?\udf75")) {
            Paid.Line line = Paid.Line.newBuilder().setSku(sku).build();
            List<Paid> holders = List.of(
                    Paid.newBuilder().setOrderId("?").addLines(line).build(),
                    Paid.newBuilder()
                            .putExtras(sku, Paid.Line.getDefaultInstance())
                            .build(),
                    Paid.newBuilder()
                            .setPrevious(Paid.newBuilder().putExtras("gift", line))
                            .build());

            for (Paid paid : holders) {
                assertThat(PAID.encode(paid, LIMITS).isOk())
                        .isEqualTo(UTF_8.newEncoder().canEncode(sku));
            }
        }
    }

    @Test
    void anUnknownFieldThatWouldReplaceAKnownOneIsNotWritten() {
        UnknownFieldSet stale = UnknownFieldSet.newBuilder()
                .addField(
                        1,
                        UnknownFieldSet.Field.newBuilder()
                                .addLengthDelimited(ByteString.copyFromUtf8("stale"))
                                .build())
                .build();
        Paid paid = Paid.newBuilder()
                .addLines(Paid.Line.newBuilder().setSku("new").setUnknownFields(stale))
                .build();

        assertThat(PAID.encode(paid, LIMITS).toString()).contains("Err", "payments.Paid.Line.sku");
    }

    @Test
    void aMapsEntryWithAnotherWireTypeIsRefused() {
        assertThat(PAID.decode(body(5 << 3 | 2, 2, 1 << 3, 5)).toString()).contains("payments.Paid.ExtrasEntry.key");
    }

    @Test
    void numbersMayBePackedOrNotAndAGroupIsLookedInto() throws Exception {
        // The code that protoc writes for a group calls deprecated methods, which the build refuses.
        FileDescriptorProto file = TextFormat.parse("""
                name: "grouped.proto" package: "legacy"
                message_type {
                  name: "Grouped"
                  field { name: "counts" number: 1 label: LABEL_REPEATED type: TYPE_INT32 }
                  field { name: "part" number: 9 label: LABEL_OPTIONAL type: TYPE_GROUP type_name: "Part" }
                  nested_type { name: "Part" field { name: "sku" number: 3 label: LABEL_OPTIONAL type: TYPE_STRING } }
                }""", FileDescriptorProto.class);
        Descriptor type = FileDescriptor.buildFrom(file, new FileDescriptor[0]).findMessageTypeByName("Grouped");
        Schema<DynamicMessage> schema = Protobuf.schema(DynamicMessage.getDefaultInstance(type));
        DynamicMessage read = schema.decode(
                        body(1 << 3, 7, 1 << 3 | 2, 2, 8, 9, 9 << 3 | 3, 3 << 3 | 2, 1, '?', 9 << 3 | 4, 1 << 3, 1))
                .getOrThrow();

        assertThat(read.getField(type.findFieldByName("counts"))).isEqualTo(List.of(7, 8, 9, 1));
        assertThat(schema.decode(schema.encode(read, LIMITS).getOrThrow()).getOrThrow())
                .isEqualTo(read);
        assertThat(schema.decode(body(9 << 3 | 3, 3 << 3, 1, 9 << 3 | 4)).toString())
                .contains("legacy.Grouped.Part.sku");
    }

    @Test
    void fieldsFillARoutingKey() {
        Event<Paid> event =
                Event.of(ORDERS, "paid.{region}.{orderId}.{shop}", PAID).externalConsumers();
        Paid.Builder paid = Paid.newBuilder().setOrderId("A1").setRegion(Region.EU);

        assertThat(Contract.of(event).check().isOk()).isTrue();
        assertThat(event.message(paid.build()).encode().toString()).contains("shop", "must not be empty");
        assertThat(event.message(paid.setShop(-1).build()).encode().getOrThrow().routingKey())
                .isEqualTo("paid.EU.A1.4294967295");
        assertThat(Contract.of(Event.of(ORDERS, "paid.{lines}", PAID).externalConsumers())
                        .check()
                        .toString())
                .contains("{lines}");
    }

    @Test
    void theCheckTellsMessageTypesApart() {
        Queue queue = Queue.quorum("q").deadLetterQueue();
        Event<Paid> paid = Event.of(ORDERS, "order.paid", PAID);

        assertThat(Protobuf.schema(Paid.getDefaultInstance())).isEqualTo(PAID);
        assertThat(Contract.of(paid.consumedBy(queue, "order.#"), Event.of(ORDERS, "order.old", STRICT))
                        .check()
                        .toString())
                .contains("would also receive");
        assertThat(Contract.of(Command.of(queue, Protobuf.<Paid>schema(null)))
                        .check()
                        .isErr())
                .isTrue();
    }
}
