package parcels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static parcels.Expectations.await;
import static parcels.Expectations.expect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.tools.AsyncApi;
import io.github.amqpcontract.tools.Baseline;
import io.github.amqpcontract.tools.Change;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Checks that a type which is no Java record is the same message as {@link RecordShipment}, and is checked as strictly. */
public final class ShipmentChecks<T> {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String FULL = """
            {"id": "S-1", "region": "eu", "cents": 999, "gift": true, "note": "fragile", "priority": 1,
             "tags": ["glass"], "payment": {"type": "Card", "last4": "1234"}}""";
    private static final String SPARSE = """
            {"id": "S-1", "region": "eu", "cents": 999, "gift": false, "tags": [], "payment": {"type": "Cash"}}""";

    private final Event<T> event;
    private final Subscription<T> subscription;
    private final Contract contract;

    public ShipmentChecks(Class<T> type) {
        event = Event.of(Exchange.topic("shipping"), "shipment.{region}.sent", type);
        subscription = event.consumedBy(Queue.classic("shipments").deadLetterQueue());
        contract = Contract.of(event, subscription);
    }

    /**
     * Ends the service if a check fails. Both payloads have the tenant {@code acme}.
     *
     * @param full what {@link #FULL} stands for
     * @param sparse what {@link #SPARSE} stands for, with the type's own defaults
     */
    public void run(String uri, T full, T sparse) throws IOException, InterruptedException {
        System.out.println("Checking " + full.getClass().getName());
        checkWriting(full);
        expect("A body with every field", Result.ok(full), decode(body(FULL)));
        expect("A body with no optional field", Result.ok(sparse), decode(body(SPARSE)));
        checkRequiredFields();
        checkConstraints();
        checkAsyncApi();
        checkDelivery(uri, full);
    }

    /** Checks that {@code diff} sees what another type has changed: it adds a required weight, and an optional colour. */
    public void checkDiffTo(Class<?> next) {
        List<Change> breaking = changesTo(new ShipmentChecks<>(next)).stream()
                .filter(Change::isBreaking)
                .toList();
        expect("The breaking changes " + breaking, List.of("field-added"), kinds(breaking));
        expect("That the weight is named", true, breaking.get(0).where().contains("weight"));
    }

    private void checkWriting(T full) throws IOException {
        Encoded message = event.message(full).encode().getOrThrow();
        expect("The body", body(FULL), JSON.readTree(message.body()));
        expect("The header", "acme", message.headers().get("x-tenant"));
        expect("The message id", Optional.of("S-1"), message.messageId());
        expect("The routing key", "shipment.eu.sent", message.routingKey());
    }

    private void checkRequiredFields() throws IOException {
        for (String field : List.of("id", "region", "cents", "gift", "tags", "payment")) {
            expectIssue(field, decode(body(FULL).without(field)));
            expectIssue(field, decode(body(FULL).putNull(field)));
        }
        expectIssue("payment.last4", decodeWith("payment", "{\"type\": \"Card\"}"));
        expectIssue("tags[0]", decodeWith("tags", "[null]"));
        expectIssue(
                "headers.x-tenant", event.schema().decode(message(body(FULL)).build()));
        expect("That the note may be null", true, decodeWith("note", "null").isOk());
    }

    private void checkConstraints() throws IOException {
        expectIssue("cents", decodeWith("cents", "0"));
        expectIssue("note", decodeWith("note", "\"far too long for a note\""));
        expectIssue("tags[0]", decodeWith("tags", "[\" \"]"));
        expectIssue("payment.last4", decodeWith("payment", "{\"type\": \"Card\", \"last4\": \"12\"}"));
    }

    /** {@code diff} compares types, required fields, constraints and cases, so equal documents have no change. */
    private void checkAsyncApi() {
        ShipmentChecks<RecordShipment> record = new ShipmentChecks<>(RecordShipment.class);
        expect("The changes from the record", List.of(), record.changesTo(this));
        expect("The changes to the record", List.of(), changesTo(record));
    }

    private void checkDelivery(String uri, T full) throws InterruptedException {
        CompletableFuture<T> received = new CompletableFuture<>();
        try (Worker worker = Worker.builder(contract)
                        .uri(uri)
                        .handle(subscription, delivery -> {
                            received.complete(delivery.payload());
                            return Result.ok();
                        })
                        .start()
                        .getOrThrow();
                Client client = Client.builder(contract).uri(uri).connect().getOrThrow()) {
            client.publish(event, full).getOrThrow();
            await("the shipment", received::isDone);
        }
        expect("The delivered payload", full, received.join());
    }

    private List<Change> changesTo(ShipmentChecks<?> later) {
        String document = AsyncApi.of(contract).json().getOrThrow();
        return Baseline.parse(document).getOrThrow().diff(later.contract).getOrThrow();
    }

    private static List<String> kinds(List<Change> changes) {
        return changes.stream().map(Change::kind).toList();
    }

    private Result<T, ValidationError> decodeWith(String field, String value) throws IOException {
        return decode(body(FULL).set(field, JSON.readTree(value)));
    }

    private Result<T, ValidationError> decode(JsonNode body) {
        return event.schema().decode(message(body).header("x-tenant", "acme").build());
    }

    private static Encoded.Builder message(JsonNode body) {
        return Encoded.builder("shipping", "shipment.eu.sent")
                .body(body.toString().getBytes(UTF_8));
    }

    private static ObjectNode body(String json) throws IOException {
        return (ObjectNode) JSON.readTree(json);
    }

    private static <T> void expectIssue(String path, Result<T, ValidationError> decoded) {
        List<String> paths = decoded instanceof Result.Err<T, ValidationError> refused
                ? refused.error().issues().stream()
                        .map(ValidationError.Issue::path)
                        .toList()
                : List.of();
        expect("The issues of " + decoded, List.of(path), paths);
    }
}
