package io.github.amqpcontract.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.Message;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.protobuf.generated.Legacy;
import io.github.amqpcontract.protobuf.generated.Payments;
import io.github.amqpcontract.tools.AsyncApi;
import io.github.amqpcontract.tools.Baseline;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Protobuf messages in AsyncAPI and in {@code diff}. */
class ProtobufDocumentTest {
    private static Contract contract(Message type) {
        return Contract.of(Command.of(Queue.quorum("q").deadLetterQueue(), Protobuf.schema(type)));
    }

    @Test
    void exportsOneProtoFileWithEveryTypeThatTheMessageUses() throws IOException {
        JsonNode components = new ObjectMapper()
                .readTree(AsyncApi.of(contract(Payments.Paid.getDefaultInstance()))
                        .json()
                        .getOrThrow())
                .get("components");

        assertThat(components.at("/messages/Paid/contentType").asText()).isEqualTo("application/x-protobuf");
        assertThat(components.at("/schemas/Paid/schemaFormat").asText())
                .isEqualTo("application/vnd.google.protobuf;version=3");
        assertThat(components.at("/schemas/Paid/schema").asText()).isEqualTo("""
                syntax = "proto3";

                // @RootNode
                message Paid {
                  string order_id = 1;
                  int64 cents = 2;
                  Region region = 3;
                  repeated Line lines = 4;
                  map<string, Line> extras = 5;
                  Timestamp at = 6;
                  optional uint32 shop = 7;
                  Paid previous = 10;
                  oneof method {
                    string card = 8;
                    string iban = 9;
                  }
                  reserved 20 to 22;
                }

                enum Region {
                  UNKNOWN = 0;
                  EU = 1;
                }

                message Line {
                  string sku = 1;
                }

                message Timestamp {
                  int64 seconds = 1;
                  int32 nanos = 2;
                }
                """);
    }

    static Stream<Object[]> changes() {
        return Stream.of(new Object[][] {
            {Payments.Base.getDefaultInstance(), ""},
            {Payments.Renamed.getDefaultInstance(), ""},
            {Payments.RemovedAndReserved.getDefaultInstance(), ""},
            {Payments.Removed.getDefaultInstance(), "warning field-removed count"},
            {Payments.Retyped.getDefaultInstance(), "retyped count"},
            {Payments.Repeated.getDefaultInstance(), "retyped id"},
            {Payments.Reused.getDefaultInstance(), "field-number-reused gift"},
            {Payments.ReservedReused.getDefaultInstance(), "field-number-reused note"},
            {Payments.Displaced.getDefaultInstance(), "field-renumbered id, field-number-reused note"},
            {Payments.Joined.getDefaultInstance(), "retyped id, retyped count"},
            {Payments.Deeper.getDefaultInstance(), "retyped part.sku, warning enum-value-added region"},
        });
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("changes")
    void diffGoesByFieldNumbers(Message changed, String expected) {
        assertThat(diff(Payments.Base.getDefaultInstance(), changed)).isEqualTo(expected);
    }

    @Test
    void diffFollowsRequiredFieldsAndEndsOnARecursiveMessage() {
        assertThat(diff(Legacy.Loose.getDefaultInstance(), Legacy.Strict.getDefaultInstance()))
                .isEqualTo("field-made-required id");
        assertThat(diff(Legacy.Strict.getDefaultInstance(), Legacy.Strict.getDefaultInstance()))
                .isEmpty();
        assertThat(diff(Payments.Paid.getDefaultInstance(), Payments.Paid.getDefaultInstance()))
                .isEmpty();
    }

    private static String diff(Message before, Message after) {
        Baseline baseline = Baseline.parse(AsyncApi.of(contract(before)).yaml().getOrThrow())
                .getOrThrow();
        return baseline.diff(contract(after)).getOrThrow().stream()
                .map(change -> (change.isBreaking() ? "" : "warning ")
                        + change.kind()
                        + change.where().replaceFirst("^\\w+", ""))
                .collect(Collectors.joining(", "));
    }
}
