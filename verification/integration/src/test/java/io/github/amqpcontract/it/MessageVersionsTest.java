package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.ErrorCode;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.StreamPosition;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** A writer and a reader whose contracts have different versions of a message. */
@AmqpTest
class MessageVersionsTest {
    public record CustomerV1(String name, @Header("shop") String shop) {}

    public record Customer(
            String first, String last, @Header("tenant") String tenant) {}

    public sealed interface RefusalV1 {}

    @ErrorCode("UNKNOWN")
    public record UnknownV1(String who) implements RefusalV1 {}

    @ErrorCode("BUSY")
    public record BusyV1(int seconds) implements RefusalV1 {}

    public sealed interface Refusal {}

    public record Unknown(List<String> names) implements Refusal {}

    public record Busy(long millis) implements Refusal {}

    private static final Schema<Customer> CUSTOMER = Schema.of(Customer.class)
            .version(2)
            .upgrade(1, CustomerV1.class, old -> {
                String[] names = old.name().split(" ", -1);
                return new Customer(names[0], names[1], old.shop());
            });
    private static final CustomerV1 OLD_ADA = new CustomerV1("Ada Byron", "acme");
    private static final Customer ADA = new Customer("Ada", "Byron", "acme");
    private static final Customer ALAN = new Customer("Alan", "Turing", "acme");

    private static final Queue QUEUE = Queue.quorum("customers")
            .retry(Retry.ttlBackoff().maxRetries(1).initialDelay(ofMillis(10)))
            .deadLetterQueue();
    private static final Command<CustomerV1> OLD = Command.of(QUEUE, CustomerV1.class);
    private static final Command<Customer> NEW = Command.of(QUEUE, CUSTOMER);

    private final List<Customer> seen = new CopyOnWriteArrayList<>();

    @Test
    void aWorkerReadsBothVersionsAndItsCopiesKeepTheFirstBytes(TestBroker broker) {
        broker.start(Worker.builder(Contract.of(NEW)).handle(NEW, delivery -> {
            seen.add(delivery.payload());
            return Handler.retry("not now");
        }));

        broker.publish(OLD, OLD_ADA);
        broker.publish(NEW.message(ALAN).compression(Compression.GZIP).encode().getOrThrow());

        List<DeadLetter> letters = broker.awaitDeadLetters(NEW, 2);
        assertThat(seen).containsExactlyInAnyOrder(ADA, ADA, ALAN, ALAN);
        assertThat(letters)
                .extracting(
                        letter -> CUSTOMER.decode(letter.replay().orElseThrow()).getOrThrow())
                .containsExactlyInAnyOrder(ADA, ALAN);
        assertThat(letters)
                .extracting(letter -> new String(letter.raw().body(), UTF_8))
                .contains("{\"name\":\"Ada Byron\"}");
    }

    @Test
    void anUpgradeThatThrowsDeadLettersTheMessageWithItsReasonAndBytes(TestBroker broker) {
        broker.start(Worker.builder(Contract.of(NEW)).handle(NEW, delivery -> Result.ok()));

        broker.publish(OLD, new CustomerV1("Ada", "acme"));

        DeadLetter letter = broker.awaitDeadLetter(NEW);
        assertThat(letter.kind()).isEqualTo("invalid");
        assertThat(letter.reason()).contains("the upgrade from version 1 threw", "ArrayIndexOutOfBounds");
        assertThat(letter.raw().body()).asString(UTF_8).isEqualTo("{\"name\":\"Ada\"}");
    }

    @Test
    void anOlderWorkerDeadLettersANewerVersionByName(TestBroker broker) {
        broker.start(Worker.builder(Contract.of(OLD)).handle(OLD, delivery -> Result.ok()));

        broker.publish(NEW, ADA);

        assertThat(broker.awaitDeadLetter(OLD).reason()).contains("of version 2", "knows only 1");
    }

    @Test
    void aStreamIsReadAcrossVersions(TestBroker broker) {
        Exchange crm = Exchange.topic("crm");
        Event<Customer> changed = Event.of(crm, "changed", CUSTOMER);
        Subscription<Customer> history = changed.consumedBy(
                Queue.stream("history").maxLengthBytes(1 << 30).deadLetterQueue());
        broker.declare(Contract.of(history));
        broker.publish(Event.of(crm, "changed", CustomerV1.class), OLD_ADA);
        broker.publish(changed, ALAN);

        broker.start(Worker.builder(Contract.of(history))
                .handle(
                        history,
                        delivery -> {
                            seen.add(delivery.payload());
                            return Result.ok();
                        },
                        options -> options.startAt(StreamPosition.first())));

        until(() -> seen.size() == 2);
        assertThat(seen).containsExactly(ADA, ALAN);
    }

    @Test
    void aNewerServerUpgradesRequests(TestBroker broker) {
        Queue queue = Queue.classic("greet").dropPoison();
        Rpc<CustomerV1, String, Void> old = Rpc.of(queue, CustomerV1.class, String.class);
        Rpc<Customer, String, Void> served = Rpc.of(queue, CUSTOMER, Schema.of(String.class));
        broker.start(Worker.builder(Contract.of(served))
                .serve(served, request -> Result.ok(request.payload().last())));

        assertThat(broker.client(Contract.of(old))
                        .call(old, OLD_ADA, ofSeconds(30))
                        .getOrThrow())
                .isEqualTo("Byron");
    }

    @Test
    void aNewerCallerUpgradesRepliesAndErrors(TestBroker broker) {
        Queue queue = Queue.classic("find").dropPoison();
        Rpc<String, CustomerV1, RefusalV1> served = Rpc.of(queue, String.class, CustomerV1.class, RefusalV1.class);
        Rpc<String, Customer, Refusal> find = Rpc.of(
                queue,
                Schema.of(String.class),
                CUSTOMER,
                Schema.of(Refusal.class)
                        .version(2)
                        .upgrade(
                                1,
                                RefusalV1.class,
                                old -> old instanceof UnknownV1 unknown
                                        ? new Unknown(List.of(unknown.who()))
                                        : new Busy(((BusyV1) old).seconds() * 1_000L)));
        broker.start(Worker.builder(Contract.of(served))
                .serve(
                        served,
                        request -> request.payload().equals("Ada")
                                ? Result.ok(OLD_ADA)
                                : Result.err(new UnknownV1(request.payload()))));
        Client client = broker.client(Contract.of(find));

        assertThat(client.call(find, "Ada", ofSeconds(30)).getOrThrow()).isEqualTo(ADA);
        assertThat(client.call(find, "Bob", ofSeconds(30)))
                .isInstanceOfSatisfying(
                        Result.Err.class,
                        failed -> assertThat(((CallError.Declared<?>) failed.error()).error())
                                .isEqualTo(new Unknown(List.of("Bob"))));
    }
}
