package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AsyncApiTest {
    private static final JsonNode SHOP = export(ShopContract.CONTRACT);

    @Test
    void aRouteIsAChannelWithItsExchangeAndKeyParameters() {
        JsonNode placed = SHOP.at("/channels/PLACED");

        assertThat(placed.get("address").asText()).isEqualTo("order.{region}.{tenant}.placed");
        assertThat(placed.get("bindings")).isEqualTo(json("""
                {"amqp": {"bindingVersion": "0.3.0", "is": "routingKey",
                  "exchange": {"name": "orders", "type": "topic", "durable": true, "autoDelete": false}}}"""));
        assertThat(placed.at("/parameters/region")).isEqualTo(json("""
                {"description": "Where it ships to.", "enum": ["eu", "us"], "location": "$message.payload#/region"}"""));
        assertThat(placed.at("/parameters/tenant/location").asText()).isEqualTo("$message.header#/x-tenant");
    }

    @Test
    void operationsCarryTheContractsSummariesAndDescriptions() {
        JsonNode send = SHOP.at("/operations/send.PLACED");
        JsonNode receive = SHOP.at("/operations/receive.BILL");

        assertThat(send.get("summary").asText()).isEqualTo("An order was placed");
        assertThat(send.get("description").asText()).isEqualTo("Sent once the customer\nhas confirmed – für alle.");
        assertThat(receive.get("summary").asText()).isEqualTo("Bills it");
        assertThat(follow(receive.get("channel"))
                        .at("/bindings/amqp/queue/name")
                        .asText())
                .isEqualTo("billing");
    }

    @Test
    void anRpcRepliesWithItsValueOrADeclaredError() {
        List<JsonNode> replies = SHOP.at("/operations/send.QUOTE/reply/messages")
                .valueStream()
                .map(reference -> follow(follow(reference)))
                .toList();

        assertThat(replies)
                .extracting(reply -> reply.get("name").asText())
                .containsExactly("Price", "Closed", "UnknownSku");
        JsonNode error = replies.get(2);
        assertThat(error.at("/headers/properties/x-amqp-contract-error-code/const")
                        .asText())
                .isEqualTo("UNKNOWN_SKU");
        assertThat(follow(error.at("/payload/properties/data")).get("required")).isEqualTo(json("[\"sku\"]"));
    }

    @Test
    void headersAreInTheirOwnSchemaAndNotInTheBody() {
        JsonNode headers = SHOP.at("/components/messages/Placed/headers");

        assertThat(headers.get("required")).isEqualTo(json("[\"x-tenant\"]"));
        assertThat(headers.at("/properties/x-tenant/minLength").asInt()).isOne();
        assertThat(headers.at("/properties/x-budget/type").asText()).isEqualTo("string");
        assertThat(SHOP.at("/components/schemas/Placed/properties").fieldNames())
                .toIterable()
                .containsExactly("eventId", "region", "placed_at", "lines", "payment", "stock", "category", "contact");
    }

    @Test
    void constraintsBecomeKeywordsAtAnyDepth() {
        assertThat(SHOP.at("/components/schemas/Placed/properties/lines")).isEqualTo(json("""
                {"type": "array", "minItems": 1, "items": {"type": "object", "title": "Line", "required": ["sku", "quantity"],
                  "properties": {"sku": {"type": "string", "pattern": "^(?:[A-Z]-\\\\d+)$"},
                    "quantity": {"type": "integer", "format": "int32", "exclusiveMinimum": 0, "maximum": 99}}}}"""));
    }

    @Test
    void aConstraintWithNoKeywordIsListedAndOneOfAnotherGroupIsNot() {
        record Odd(
                @Pattern(regexp = "\\p{Lu}+") @Size(max = 1, groups = Runnable.class)
                String name) {}

        assertThat(export(Contract.of(event(Odd.class))).at("/components/schemas/Odd/properties/name"))
                .isEqualTo(json("{\"type\": \"string\", \"x-constraints\": [\"Pattern(regexp=\\\\p{Lu}+)\"]}"));
    }

    @Test
    void aTypeWithAUsersSerializerAllowsAnything() {
        record Money(long cents) {}
        record Bill(Money total) {}
        SimpleModule module = new SimpleModule()
                .addSerializer(Money.class, new JsonSerializer<>() {
                    @Override
                    public void serialize(Money value, JsonGenerator json, SerializerProvider unused)
                            throws IOException {
                        json.writeNumber(value.cents());
                    }
                })
                .addDeserializer(Money.class, new JsonDeserializer<>() {
                    @Override
                    public Money deserialize(JsonParser json, DeserializationContext unused) throws IOException {
                        return new Money(json.getLongValue());
                    }
                });

        assertThat(export(Contract.of(event(Bill.class).modules(module)))
                        .at("/components/schemas/Bill/properties/total"))
                .isEqualTo(json("{\"x-read-as\": \"custom\"}"));
    }

    sealed interface Tender {
        final class Cash implements Tender {}
    }

    @Test
    void aCaseWithNoFieldsIsAnObject() {
        assertThat(export(Contract.of(event(Tender.class)))
                        .at("/components/schemas/Tender/oneOf/0/type")
                        .asText())
                .isEqualTo("object");
    }

    @Test
    void aConstantDefaultIsShownAndAnotherIsNot() {
        JsonNode fields = export(Contract.of(event(Defaulted.class))).at("/components/schemas/Defaulted/properties");

        assertThat(fields.at("/quantity/default")).isEqualTo(json("3"));
        assertThat(fields.at("/floor/default")).isEqualTo(json("7"));
        assertThat(fields.at("/id").has("default")).isFalse();
    }

    enum Plan {
        FREE,
        @JsonEnumDefaultValue
        OTHER
    }

    @Test
    void whatAReaderFillsInIsShown() {
        record Signup(@JsonProperty(defaultValue = "44") String prefix, Plan plan) {}

        JsonNode fields = export(Contract.of(event(Signup.class))).at("/components/schemas/Signup/properties");

        assertThat(fields.at("/prefix/default")).isEqualTo(json("\"44\""));
        assertThat(fields.at("/plan/x-enum-default")).isEqualTo(json("\"OTHER\""));
    }

    static final class Defaulted {
        public int quantity = 3;
        public String id = UUID.randomUUID().toString();

        @JsonProperty(defaultValue = "7")
        public Optional<Integer> floor;
    }

    @Test
    void twoTypesOfOneNameStayApart() {
        record Ship(int other) {}

        JsonNode schemas =
                export(Contract.of(ShopContract.SHIP, event(Ship.class))).at("/components/schemas");

        assertThat(schemas.findValues("required"))
                .containsExactlyInAnyOrder(json("[\"other\"]"), json("[\"orderId\"]"));
    }

    @Test
    void theOrderOfThePartsDoesNotChangeAByte() {
        assertThat(AsyncApi.of(Contract.of(ShopContract.BILL, ShopContract.SHIP, ShopContract.QUOTE))
                        .json())
                .isEqualTo(AsyncApi.of(Contract.of(ShopContract.QUOTE, ShopContract.SHIP, ShopContract.BILL))
                        .json());
    }

    @Test
    void yamlSaysTheSameAndNeitherHoldsAControlCode() throws IOException {
        AsyncApi api = AsyncApi.of(AwkwardContract.contract()).title("no").version("1.10");
        String json = api.json().getOrThrow();
        String yaml = api.yaml().getOrThrow();

        assertThat(new YAMLMapper().readTree(yaml)).isEqualTo(json(json));
        assertThat(json(json).get("info")).isEqualTo(json("{\"title\": \"no\", \"version\": \"1.10\"}"));
        assertThat(json(json).findValuesAsText("name")).containsAll(AwkwardContract.NAMES);
        assertThat(json + yaml).doesNotContain("\u001b", "\u009b", "\u202e", "\r");
    }

    @Test
    void aBrokenOrMissingContractIsAnErr() {
        assertThat(AsyncApi.of(Contract.of(Event.of(ShopContract.ORDERS, "lost", ShopContract.Ship.class)))
                        .json()
                        .isErr())
                .isTrue();
        assertThat(AsyncApi.of(null).yaml().isErr()).isTrue();
    }

    private static <T> Event<T> event(Class<T> type) {
        return Event.of(ShopContract.ORDERS, "some.event", type).externalConsumers();
    }

    private static JsonNode follow(JsonNode reference) {
        return SHOP.at(reference.get("$ref").asText().substring(1));
    }

    private static JsonNode export(Contract contract) {
        return json(AsyncApi.of(contract).json().getOrThrow());
    }

    private static JsonNode json(String text) {
        try {
            return new ObjectMapper().readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
