package io.github.amqpcontract.tools;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.ExternalCommand;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A contract that is generated from our own export declares the same, and differs in nothing that diff can see. */
class GenerateRoundTripTest {
    sealed interface Parcel {}

    record Packed(String id, @Header("x-site") String site) implements Parcel {}

    record Sent(String id, int grams) implements Parcel {}

    record Note(String text) {}

    static final class Routing {
        static final Exchange REST = Exchange.fanout("rest");
        static final Exchange PARCELS = Exchange.topic("parcels").alternate(REST);
        static final Exchange OURS = Exchange.topic("ours").durable(false).autoDelete();
        static final Exchange DEAD = Exchange.direct("dead");
        static final Retry SLOW = Retry.ttlBackoff()
                .maxRetries(4)
                .initialDelay(ofMillis(250))
                .maxDelay(ofMinutes(1))
                .multiplier(1.5)
                .jitter(false);
        static final Queue AUDIT = Queue.quorum("audit")
                .deliveryLimit(5)
                .maxLength(10)
                .dropHead()
                .retry(SLOW)
                .deadLetter(DEAD, "audit");
        static final Queue WORK = Queue.classic("work")
                .maxPriority(3)
                .messageTtl(ofMinutes(5))
                .argument("x-team", List.of("a", 1))
                .deadLetterQueue();

        public static final Binding LETTERS = Binding.of(DEAD, Queue.quorum("letters"), "audit");
        public static final Binding LEFT_OVER =
                Binding.of(REST, Queue.classic("left-over").expires(ofDays(1)), "");
        public static final Event<Packed> PACKED = Event.of(PARCELS, "parcel.{site}.packed", Packed.class);
        public static final Event<Sent> SENT = Event.of(PARCELS, "parcel.sent", Sent.class);
        public static final Subscription<Parcel> AUDIT_ALL =
                Event.of(PARCELS, "parcel.any", Parcel.class).consumedBy(AUDIT, "parcel.#");
        public static final Subscription<Packed> LOAD = PACKED.consumedBy(
                        Queue.quorum("loading").singleActiveConsumer().dropPoison(), "parcel.north.packed")
                .via(OURS);
        public static final Subscription<Sent> LOG = SENT.consumedBy(Queue.stream("log")
                .maxAge(ofDays(7))
                .retry(Retry.immediateRequeue())
                .deadLetterQueue());
        public static final Subscription<Note> FILTER = Event.of(Exchange.headers("notes"), "", Note.class)
                .consumedBy(Queue.quorum("filter").deadLetterQueue())
                .matchAny(Map.of("x-kind", "a", "level", 2));
        public static final Command<Note> DO =
                Command.of(Exchange.direct("jobs"), "do", WORK, Note.class).via(Exchange.direct("bridge"));
        public static final ExternalCommand<Note> ASK = Command.external(
                Exchange.topic("amq.topic"), "ask", Schema.of(Note.class).lenient());
        public static final Event<String> PING = Event.of(
                        Exchange.ofType("spread", "x-consistent-hash"), "ping", Schema.text())
                .allowUnrouted();
        public static final Rpc<byte[], Note, Void> SCAN =
                Rpc.of(Queue.quorum("scans").deadLetterQueue(), Schema.bytes(), Schema.of(Note.class));

        private Routing() {}
    }

    record Entry(@Header("x-account-number") String account, long cents) {}

    static final class Flow {
        public static final Event<Entry> ENTRY = Event.of(Exchange.topic("bank"), "entry", Entry.class)
                .partitionedBy("account")
                .delayable(ofMinutes(1));
        public static final Subscription<Entry> BOOK = ENTRY.consumedBy(
                Queue.quorum("ledger").partitions(4).retry(Retry.ttlBackoff()).deadLetterQueue());
        public static final Subscription<Entry> CACHE =
                ENTRY.consumedBy(Queue.perInstance("cache").maxLength(100));
        public static final Subscription<Entry> SHOW =
                ENTRY.consumedBy(Queue.perInstance("screen").deadLetterQueue());
        public static final Command<Note> REMIND = Command.of(
                        Queue.quorum("reminders").deadLetterQueue(), Note.class)
                .delayable(ofDays(30));

        private Flow() {}
    }

    @TempDir
    Path folder;

    static Stream<Named<Contract>> contracts() {
        Exchange theirs = Exchange.topic("theirs").existing();
        return Stream.of(
                Named.of("the shop beside TypeScript", ShopContract.CONTRACT.compatibleWithTypeScript()),
                Named.of("every way of routing", Contract.of(Routing.class)),
                Named.of("delays, partitions and instances", Contract.of(Flow.class)),
                Named.of(
                        "a stated limit that was once the default",
                        Contract.of(
                                Command.of(Queue.quorum("q").deliveryLimit(20).deadLetterQueue(), Note.class))),
                Named.of("awkward names", AwkwardContract.contract()),
                Named.of(
                        "existing parts",
                        Contract.of(Event.of(theirs, "a", Note.class)
                                .consumedBy(Queue.classic("billing")
                                        .existing()
                                        .retry(Retry.ttlBackoff())
                                        .deadLetterQueue()))));
    }

    @ParameterizedTest
    @MethodSource("contracts")
    void theContractComesBack(Contract original) throws Exception {
        CompiledContract compiled =
                CompiledContract.of(folder, AsyncApi.of(original).yaml().getOrThrow());

        assertThat(compiled.notes()).isEmpty();
        assertSame(original, compiled);
    }

    @Test
    void theShopReadsAsItWasWritten() throws Exception {
        CompiledContract compiled = CompiledContract.of(
                folder, AsyncApi.of(ShopContract.CONTRACT).json().getOrThrow());

        assertSame(ShopContract.CONTRACT, compiled);
        assertThat(compiled.source())
                .contains(
                        "Queue BILLING = Queue.quorum(\"billing\").retry(Retry.ttlBackoff()).deadLetterQueue();",
                        "Event<Placed> PLACED = Event.of(ORDERS, \"order.{region}.{tenant}.placed\", Placed.class)",
                        "Subscription<Placed> BILL = PLACED.consumedBy(BILLING).summary(\"Bills it\");",
                        "Rpc<Quote, Price, QuoteError> QUOTE",
                        "@Header(\"x-tenant\") @NotBlank String tenant",
                        "@MessageId UUID eventId",
                        "@JsonProperty(\"placed_at\") Instant placedAt",
                        "Map<Region, @Positive Long> stock",
                        "Optional<@Email String> contact",
                        "sealed interface Payment permits Card, Invoice",
                        "@param region Where it ships to.")
                .doesNotContain("-wait-", "argument(", "Binding");
    }

    @Test
    void theDocumentOfTheFirstReleaseComesBack() throws Exception {
        Path released = Path.of("src", "test", "resources", "format-1.json");

        CompiledContract compiled = CompiledContract.of(folder, GeneratedContract.from(released, "com.example", "Api"));

        assertThat(Baseline.read(released)
                        .getOrThrow()
                        .diff(compiled.contract())
                        .getOrThrow())
                .isEmpty();
        assertThat(compiled.source()).contains("Queue.quorum(\"billing\").retry(Retry.ttlBackoff()).deadLetterQueue()");
        assertThat(compiled.notes()).contains("does not state the retries of \"billing\"", "Retry.immediateRequeue()");
    }

    @Test
    void aDocumentWithTheEarlierDelayLevelsAndDeliveryLimitDiffsCleanAndComesBack() throws Exception {
        record Reminder(String id) {}
        Path released = Path.of("src", "test", "resources", "earlier-delays.json");
        Contract unchanged = Contract.of(
                Event.of(Exchange.topic("shop"), "due.{id}", Reminder.class)
                        .partitionedBy("id")
                        .delayable(ofSeconds(1))
                        .consumedBy(Queue.quorum("ledger").partitions(2).deadLetterQueue()),
                Command.of(Queue.quorum("reminders").dropPoison(), Reminder.class)
                        .delayable(ofSeconds(1)));

        CompiledContract compiled = CompiledContract.of(folder, GeneratedContract.from(released, "com.example", "Api"));

        assertThat(Baseline.read(released).getOrThrow().diff(unchanged).getOrThrow())
                .isEmpty();
        assertThat(compiled.topology().queues())
                .containsExactlyInAnyOrderElementsOf(
                        unchanged.check().getOrThrow().queues());
        assertThat(compiled.source()).doesNotContain("deliveryLimit", "delay-");
    }

    @Test
    void besideSpringAmqpOnlyTheNamesOfTheClassesDiffer() throws Exception {
        String document = AsyncApi.of(ShopContract.CONTRACT.compatibleWithSpringAmqp())
                .json()
                .getOrThrow();

        CompiledContract compiled = CompiledContract.of(folder, document);

        assertThat(compiled.topology().isCompatibleWithSpringAmqp()).isTrue();
        assertThat(compiled.notes()).contains("__TypeId__");
        assertThat(Baseline.parse(document)
                        .getOrThrow()
                        .diff(compiled.contract())
                        .getOrThrow())
                .extracting(Change::kind)
                .containsOnly("type-id-changed");
    }

    @Test
    void everyKindOfTypeComesBackButARuleThatIsCode() throws Exception {
        String document = AsyncApi.of(Everything.contract()).json().getOrThrow();

        assertThat(CompiledContract.from(folder, document).generate().toString())
                .contains("#/components/schemas/Constrained/x-constraints/0: is a rule about a whole record");
        CompiledContract compiled = CompiledContract.of(
                folder, CompiledContract.from(folder, document).partial(true));
        assertThat(Baseline.parse(document)
                        .getOrThrow()
                        .diff(compiled.contract())
                        .getOrThrow())
                .extracting(Change::kind, Change::description)
                .containsExactly(tuple("constraint-loosened", "need no longer satisfy AssertTrue"));
    }

    private static void assertSame(Contract original, CompiledContract compiled) throws Exception {
        String before = AsyncApi.of(original).json().getOrThrow();
        String after = AsyncApi.of(compiled.contract()).json().getOrThrow();
        assertThat(Baseline.parse(before).getOrThrow().diff(compiled.contract()).getOrThrow())
                .as(compiled.generated().source())
                .isEmpty();
        assertThat(Baseline.parse(after).getOrThrow().diff(original).getOrThrow())
                .isEmpty();
        assertThat(declarations(after)).as(compiled.generated().source()).isEqualTo(declarations(before));
        assertThat(behaviour(compiled.topology()))
                .containsExactlyInAnyOrderElementsOf(behaviour(original.check().getOrThrow()));
    }

    private static JsonNode declarations(String document) throws IOException {
        return ((ObjectNode) new ObjectMapper().readTree(document).get("x-amqp-contract")).without("routes");
    }

    /** What neither the broker nor diff is told. */
    private static List<String> behaviour(Topology topology) {
        return Stream.concat(
                        topology.sources().stream()
                                .map(Source::queue)
                                .map(queue -> List.of(
                                        queue,
                                        queue.isPerInstance() ? queue.arguments() : "",
                                        queue.retry(),
                                        queue.dropsPoison(),
                                        queue.deadLetterExchange(),
                                        queue.deadLetterKey())),
                        topology.routes().stream()
                                .map(route -> List.of(
                                        route.exchange(),
                                        route.allowsUnrouted(),
                                        route.schema().equals(route.schema().lenient()))))
                .map(Object::toString)
                .toList();
    }
}
