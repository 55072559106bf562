package io.github.amqpcontract.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.tools.AsyncApi;
import io.github.amqpcontract.tools.Baseline;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Changes that keep every field's number and type, and break a reader all the same. */
class ProtobufMeaningTest {
    private static final String EU_US = "value {name: 'EU' number: 1} value {name: 'US' number: 2}";
    private static final String OPTIONAL = "label: LABEL_OPTIONAL";
    private static final String REQUIRED = "label: LABEL_REQUIRED";

    @Test
    void anEnumValueMayBeRenamedUnlessItFillsAKey() throws Exception {
        String renamed = EU_US.replace("EU", "EUROPE");

        assertThat(diff(contract("paid", OPTIONAL, EU_US, ""), contract("paid", OPTIONAL, renamed, "")))
                .isEmpty();
        assertThat(diff(
                        contract("paid.{region}", OPTIONAL, EU_US, ""),
                        contract("paid.{region}", OPTIONAL, renamed, "")))
                .containsExactly("route-moved");
    }

    @Test
    void aNewValueBreaksARequiredEnum() throws Exception {
        String more = EU_US + " value {name: 'ASIA' number: 3}";

        assertThat(diff(contract("paid", REQUIRED, EU_US, ""), contract("paid", REQUIRED, more, "")))
                .containsExactly("enum-value-added");
        assertThat(diff(contract("paid", OPTIONAL, EU_US, ""), contract("paid", OPTIONAL, more, "")))
                .containsExactly("warning enum-value-added");
    }

    @Test
    void aDefaultMayNotChangeNorAnEnumsFirstValueWhereThatIsTheDefault() throws Exception {
        String reordered = "value {name: 'US' number: 2} value {name: 'EU' number: 1}";
        String stated = OPTIONAL + " default_value: 'EU'";
        Contract plain = contract("paid", OPTIONAL, EU_US, "");

        assertThat(diff(plain, contract("paid", OPTIONAL, EU_US, "default_value: 'a];\\n'")))
                .containsExactly("default-changed");
        assertThat(diff(plain, contract("paid", OPTIONAL, reordered, ""))).containsExactly("default-changed");
        assertThat(diff(plain, contract("paid", stated, reordered, ""))).isEmpty();
    }

    @Test
    void anUnchangedDefaultPassesAgainstADocumentThatListedNone() throws Exception {
        Contract contract = contract("paid", OPTIONAL + " default_value: 'US'", EU_US, "default_value: 'a'");
        String earlier = AsyncApi.of(contract)
                .json()
                .getOrThrow()
                .replaceAll(" \\[default = .*?]|// Fields state their defaults.\\\\n", "");

        assertThat(earlier).contains("optional string note = 2;").doesNotContain("defaults");
        assertThat(Baseline.parse(earlier).getOrThrow().diff(contract).getOrThrow())
                .isEmpty();
    }

    private static Contract contract(String key, String region, String values, String note) throws Exception {
        String text = """
                name: 'paid.proto'
                enum_type {name: 'Region' %s}
                message_type {
                  name: 'Paid'
                  field {name: 'region' number: 1 type: TYPE_ENUM type_name: '.Region' %s}
                  field {name: 'note' number: 2 type: TYPE_STRING label: LABEL_OPTIONAL %s}
                }""".formatted(values, region, note);
        FileDescriptor file =
                FileDescriptor.buildFrom(TextFormat.parse(text, FileDescriptorProto.class), new FileDescriptor[0]);
        DynamicMessage paid =
                DynamicMessage.getDefaultInstance(file.getMessageTypes().get(0));
        return Contract.of(
                Event.of(Exchange.topic("orders"), key, Protobuf.schema(paid)).externalConsumers());
    }

    private static List<String> diff(Contract before, Contract after) {
        return Baseline.parse(AsyncApi.of(before).json().getOrThrow()).getOrThrow().diff(after).getOrThrow().stream()
                .map(change -> (change.isBreaking() ? "" : "warning ") + change.kind())
                .toList();
    }
}
