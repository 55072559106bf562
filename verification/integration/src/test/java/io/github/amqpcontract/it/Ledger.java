package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.ConsumeOptions;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A queue of numbered entries, in one of the shapes that a worker treats differently, and what has been booked from it. */
final class Ledger {
    public record Entry(String account, int number) {}

    enum Shape {
        PLAIN(Queue::quorum, false, false),
        ORDERED(name -> Queue.quorum(name).singleActiveConsumer(), true, false),
        ORDERED_WITH_NO_STANDBY(Queue::quorum, true, false),
        FOUR_PARTITIONS(name -> Queue.quorum(name).partitions(4), true, false),
        EIGHT_PARTITIONS(name -> Queue.quorum(name).partitions(8), true, false),
        SIXTEEN_PARTITIONS(name -> Queue.quorum(name).partitions(16), true, false),
        BATCHED(Queue::quorum, false, true),
        BATCHED_PARTITIONS(name -> Queue.quorum(name).partitions(16), true, true),
        CLASSIC(Queue::classic, false, false),
        ORDERED_CLASSIC(name -> Queue.classic(name).singleActiveConsumer(), true, false);

        @SuppressWarnings("ImmutableEnumChecker") // the functions hold no state
        private final Function<String, Queue> queue;

        private final boolean ordered;
        private final boolean batched;

        Shape(Function<String, Queue> queue, boolean ordered, boolean batched) {
            this.queue = queue;
            this.ordered = ordered;
            this.batched = batched;
        }
    }

    static final int ACCOUNTS = 32;

    private final Shape shape;
    private final Event<Entry> event;
    private final Subscription<Entry> source;
    private final ConcurrentLinkedQueue<Entry> sent = new ConcurrentLinkedQueue<>();
    private final ConcurrentLinkedQueue<Entry> booked = new ConcurrentLinkedQueue<>();
    private final ConcurrentLinkedQueue<DeadLetter> letters = new ConcurrentLinkedQueue<>();
    private final AtomicInteger calls = new AtomicInteger();

    Ledger(Shape shape) {
        this(shape, Retry.none());
    }

    Ledger(Shape shape, Retry retry) {
        this("ledger", shape, retry);
    }

    Ledger(String name, Shape shape, Retry retry) {
        this.shape = shape;
        event = Event.of(Exchange.topic("bank"), name, Entry.class).partitionedBy("account");
        source = event.consumedBy(shape.queue.apply(name).retry(retry).deadLetterQueue());
    }

    /** The entries from {@code first} up to {@code end}, dealt to the accounts in turn. */
    static List<Entry> entries(int first, int end) {
        return IntStream.range(first, end)
                .mapToObj(number -> new Entry("account-" + number % ACCOUNTS, number))
                .toList();
    }

    Subscription<Entry> source() {
        return source;
    }

    Contract contract() {
        return Contract.of(source);
    }

    /** The queue, or its partitions. */
    List<String> queueNames() {
        Queue queue = source.queue();
        return queue.partitions().isEmpty()
                ? List.of(queue.name())
                : queue.partitions().stream().map(Queue::name).toList();
    }

    /** Declares the queue with a delivery limit of 20, as releases 0e1625a and fe9a563 do. The contract names no limit. */
    void declareWithEarlierLimit(TestBroker broker) {
        broker.declare(Contract.of(event.consumedBy(source.queue().deliveryLimit(20))));
    }

    void fill(TestBroker broker, int count) {
        send(broker, entries(0, count));
    }

    void send(TestBroker broker, List<Entry> entries) {
        try (Client client = Client.builder(contract())
                .uri(broker.directUri())
                .publishTimeout(ofMinutes(1))
                .connect()
                .getOrThrow()) {
            assertThat(client.publishAll(entries.stream().map(event::message).toList()))
                    .allMatch(Result::isOk);
        }
        sent.addAll(entries);
    }

    Worker.Builder worker(Handler<Entry> handler) {
        return worker(handler, options -> options);
    }

    Worker.Builder worker(Handler<Entry> handler, UnaryOperator<ConsumeOptions<Entry>> options) {
        return addTo(Worker.builder(contract()), handler, options);
    }

    /** An entry is booked when the handler returns Ok for it, and for all the others of its batch. */
    Worker.Builder addTo(Worker.Builder worker, Handler<Entry> handler, UnaryOperator<ConsumeOptions<Entry>> options) {
        boolean needsKey = shape.ordered && source.queue().partitions().isEmpty();
        UnaryOperator<ConsumeOptions<Entry>> all =
                given -> options.apply(needsKey ? given.orderedBy(Entry::account) : given);
        return shape.batched
                ? worker.handleBatch(source, batch -> book(batch, handler), all)
                : worker.handle(source, delivery -> book(List.of(delivery), handler), all);
    }

    private Result<Void, HandlerError> book(List<Delivery<Entry>> batch, Handler<Entry> handler) throws Throwable {
        calls.incrementAndGet();
        for (Delivery<Entry> delivery : batch) {
            Result<Void, HandlerError> result = handler.handle(delivery);
            if (!result.isOk()) {
                return result;
            }
        }
        batch.forEach(delivery -> booked.add(delivery.payload()));
        return Result.ok();
    }

    /** For an entry that another process has booked. */
    void noteBooked(Entry entry) {
        booked.add(entry);
    }

    /** How often a handler has been called, with one entry or with a batch. */
    int calls() {
        return calls.get();
    }

    /** How many different entries have been booked. */
    int booked() {
        return Set.copyOf(booked).size();
    }

    /** How many different entries are dead letters. It takes them out of their queue, and keeps them. */
    long deadLetters(TestBroker broker) {
        broker.takeAll(source.queue().name() + ".dlq").forEach(raw -> letters.add(DeadLetter.of(raw)));
        return letters.stream().map(this::numberOf).distinct().count();
    }

    /**
     * Waits until the queue is idle. Every entry but these must then be booked, each account's in order if the shape promises
     * that, and these alone must be dead letters, which it returns.
     */
    @CanIgnoreReturnValue
    List<DeadLetter> assertAllBookedBut(TestBroker broker, Integer... doomed) {
        broker.timeout(ofMinutes(2)).awaitIdle(source);
        until(() -> deadLetters(broker) >= doomed.length);
        assertThat(letters.stream().map(this::numberOf).distinct())
                .as(
                        "dead letters, of the kinds %s",
                        letters.stream().map(DeadLetter::kind).distinct().toList())
                .containsExactlyInAnyOrder(doomed);
        List<Entry> healthy = sent.stream()
                .filter(entry -> !List.of(doomed).contains(entry.number()))
                .toList();
        List<Entry> firstBookings = booked.stream().distinct().toList();
        assertThat(Set.copyOf(firstBookings)).isEqualTo(Set.copyOf(healthy));
        if (shape.ordered) {
            Map<String, List<Entry>> expected = byAccount(healthy);
            byAccount(firstBookings)
                    .forEach((account, entries) -> assertThat(entries).isEqualTo(expected.get(account)));
        }
        return List.copyOf(letters);
    }

    private int numberOf(DeadLetter letter) {
        return source.schema().decode(letter.raw()).getOrThrow().number();
    }

    private static Map<String, List<Entry>> byAccount(List<Entry> entries) {
        return entries.stream().collect(groupingBy(Entry::account));
    }
}
