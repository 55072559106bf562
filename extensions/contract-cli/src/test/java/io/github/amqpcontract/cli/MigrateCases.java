package io.github.amqpcontract.cli;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.migrate.Migration;
import io.github.amqpcontract.migrate.MigrationReport;
import io.github.amqpcontract.testkit.proxy.FaultProxy;
import io.github.amqpcontract.tools.Drift;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The recipes for changing a queue, and what can go wrong around them. Each mostly waits, so they run at once. */
@Execution(ExecutionMode.CONCURRENT)
class MigrateCases extends MigrationBench {
    private static final Exchange BANK = Exchange.topic("bank");
    private static final Event<Entry> DEBIT =
            Event.of(BANK, "debit", Entry.class).partitionedBy("account");
    private static final Event<Entry> CREDIT =
            Event.of(BANK, "credit", Entry.class).partitionedBy("account");

    private static final Queue OLD = Queue.quorum("ledger").deadLetterQueue();
    private static final Queue NEW = Queue.quorum("ledger-2").deadLetterQueue();
    private static final Contract BEFORE = Contract.of(DEBIT.consumedBy(OLD));
    private static final Subscription<Entry> BOOK = DEBIT.consumedBy(NEW.replaces(OLD));
    private static final Contract DEPLOYED = Contract.of(BOOK);
    private static final Command<Entry> POST = Command.of(NEW.replaces(OLD), Entry.class);
    private static final Entry ENTRY = new Entry("a", 1);

    private final List<String> progress = new CopyOnWriteArrayList<>();

    @Test
    void fourPartitionsBecomeEightAndFourAgainInOrderThoughMigrateEndsAtEachStep() {
        Queue four = OLD.partitions(4);
        Queue eight = Queue.quorum("ledger-8").partitions(8).deadLetterQueue();
        Client publisher = client(Contract.of(DEBIT.consumedBy(four), CREDIT.consumedBy(four)), TopologyMode.DECLARE);
        Traffic traffic =
                new Traffic(publisher, "a", entry -> (entry.number() % 2 == 0 ? DEBIT : CREDIT).message(entry));

        for (Queue queue : List.of(eight.replaces(four), four.replaces(eight))) {
            Contract contract = Contract.of(DEBIT.consumedBy(queue), CREDIT.consumedBy(queue));
            CountDownLatch switched = new CountDownLatch(1);
            Handler<Entry> lagging = heldUpOn("a3", switched);
            List<Worker> workers = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                workers.add(start(Worker.builder(contract)
                        .handle(DEBIT.consumedBy(queue), lagging)
                        .handle(CREDIT.consumedBy(queue), lagging)));
            }
            Set<String> ends = new HashSet<>();
            Migration ending = migration(contract).onProgress(line -> {
                if (line.startsWith("Waiting for queue")) {
                    CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS).execute(switched::countDown);
                }
                if (ends.add(line.substring(0, line.indexOf(' ')))) {
                    throw new CancellationException(line);
                }
            });
            eventually(() -> assertThat(ending.run().isOk()).isTrue());
            assertThat(ends).contains("Began", "Ready", "Switched", "Retired", "Deleted");
            workers.forEach(Worker::close);
        }
        start(Worker.builder(Contract.of(DEBIT.consumedBy(four), CREDIT.consumedBy(four)))
                .handle(DEBIT.consumedBy(four), record)
                .handle(CREDIT.consumedBy(four), record));

        assertEachHandledOnceInItsAccountsOrder(traffic.stop());
        assertThat(names("queues")).noneMatch(name -> name.startsWith("ledger-8"));
        assertThat(names("exchanges")).noneMatch(name -> name.startsWith("ledger-8"));
    }

    @Test
    void aQueueThatIsAddressedByNameKeepsOrderBesideAnEarlierPublisherAndStaysUntilItIsRetired() throws Exception {
        Command<Entry> before =
                Command.of(OLD.singleActiveConsumer(), Entry.class).delayable(ofSeconds(9));
        Command<Entry> command = Command.of(NEW.singleActiveConsumer().replaces(before.queue()), Entry.class)
                .delayable(ofSeconds(9));
        Contract contract = Contract.of(command);
        Traffic earlier = new Traffic(client(Contract.of(before), TopologyMode.DECLARE), "old", before::message);
        Client publisher = client(contract, TopologyMode.DECLARE);
        Traffic traffic = new Traffic(publisher, "new", command::message);
        CountDownLatch switched = new CountDownLatch(1);
        Handler<Entry> lagging = heldUpOn("new3", switched);
        for (int i = 0; i < 2; i++) {
            start(Worker.builder(contract)
                    .handle(
                            command,
                            lagging,
                            options -> options.orderedBy(Entry::account).prefetch(1_000)));
        }
        Entry delayed = new Entry("delayed", 0);

        MigrationReport report = migration(contract)
                .onProgress(line -> {
                    if (line.startsWith("Switched")) {
                        CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS).execute(switched::countDown);
                    }
                })
                .run()
                .getOrThrow();
        publisher.publish(command.message(delayed).delay(ofSeconds(1))).getOrThrow();

        assertThat(report.notes()).anyMatch(note -> note.contains("migrate --retire"));
        CompletableFuture<MigrationReport> retiring =
                inBackground(migration(contract).retire());
        awaitProgress("Messages are still published");
        assertThat(names("queues")).contains("ledger");
        assertEachHandledOnceInItsAccountsOrder(earlier.stop());
        retiring.get(90, TimeUnit.SECONDS);
        assertEachHandledOnceInItsAccountsOrder(traffic.stop());
        assertThat(handled).containsOnlyOnce(delayed);
        assertThat(names("queues")).allMatch(name -> name.startsWith("ledger-2"));
    }

    @Test
    void publishersThatTakeTurnsOnOneKeyKeepItsOrder() throws Exception {
        node.declare(Contract.of(OLD), host);
        start(Worker.builder(Contract.of(POST)).handle(POST, record, options -> options.orderedBy(Entry::account)));
        List<Client> publishers = Stream.generate(() -> client(Contract.of(POST), TopologyMode.DECLARE))
                .limit(4)
                .toList();
        List<Entry> sent = new ArrayList<>();

        CompletableFuture<MigrationReport> migrating = inBackground(migration(Contract.of(POST)));
        while (!migrating.isDone()) {
            Entry entry = new Entry("a", sent.size());
            publishers.get(sent.size() % 4).publish(POST, entry).getOrThrow();
            sent.add(entry);
            Thread.sleep(5);
        }

        assertThat(migrating.get().steps()).anyMatch(step -> step.startsWith("Switched"));
        assertEachHandledOnceInItsAccountsOrder(sent);
    }

    @Test
    void aPublisherThatWasCutOffThroughoutSendsWhatHasWaitedToTheNewQueue() throws Exception {
        node.declare(Contract.of(OLD), host);
        URI broker = URI.create(uri);
        try (FaultProxy proxy = FaultProxy.to(broker.getHost(), broker.getPort());
                Client publisher = Client.builder(Contract.of(POST))
                        .uri(uri.replace(":" + broker.getPort(), ":" + proxy.port()))
                        .topology(TopologyMode.DECLARE_EXCHANGES)
                        .publishTimeout(ofMinutes(3))
                        .connect()
                        .getOrThrow()) {
            proxy.enter(FaultProxy.Mode.REFUSING);
            proxy.cut();
            eventually(() -> assertThat(publisher.broker()).isEmpty());
            var waiting = publisher.publishAsync(POST, ENTRY);

            migration(Contract.of(POST)).run().getOrThrow();
            proxy.leave(FaultProxy.Mode.REFUSING);

            waiting.get(90, TimeUnit.SECONDS).getOrThrow();
            eventually(() -> assertThat(depth("ledger") + depth("ledger-2")).isOne());
            assertThat(depth("ledger")).as("what later commands could overtake").isZero();
        }
    }

    @Test
    void aClientFollowsTheSwitchThoughItDidNotNameTheCommandAsItsOwn() throws Exception {
        node.declare(Contract.of(OLD), host);
        try (Client publisher =
                Client.builder(Contract.of(POST)).uri(uri).publishes().connect().getOrThrow()) {
            migration(Contract.of(POST)).run().getOrThrow();

            publisher.publish(POST, ENTRY).getOrThrow();

            eventually(() -> assertThat(depth("ledger") + depth("ledger-2")).isOne());
            assertThat(depth("ledger")).as("what went to the replaced queue").isZero();
        }
    }

    @Test
    void aReplacementThatWasUndoneBeginsAfreshThoughNoQueueWasRetired() throws Exception {
        node.declare(Contract.of(OLD), host);
        migration(Contract.of(POST)).run().getOrThrow();
        migration(Contract.of(Command.of(OLD.replaces(NEW), Entry.class))).run().getOrThrow();

        client(Contract.of(POST), TopologyMode.DECLARE).publish(POST, ENTRY).getOrThrow();

        eventually(() -> assertThat(depth("ledger") + depth("ledger-2")).isOne());
        assertThat(depth("ledger-2")).as("what has gone ahead of the switch").isZero();
        assertThat(migration(Contract.of(POST)).plan().getOrThrow().steps())
                .anyMatch(step -> step.startsWith("Switch"));
    }

    @Test
    void callsAndDelayedCommandsOutliveTheirQueues() throws Exception {
        Queue quotes = Queue.classic("quotes").dropPoison();
        var quote = Rpc.of(Queue.quorum("quotes-2").dropPoison().replaces(quotes), Entry.class, Entry.class);
        Command<Entry> remind = Command.of(NEW.replaces(OLD), Entry.class).delayable(ofSeconds(30));
        node.declare(Contract.of(quotes, OLD), host);
        Contract contract = Contract.of(quote, remind);
        start(Worker.builder(contract)
                .serve(quote, request -> Result.ok(request.payload()))
                .handle(remind, record));
        Client client = client(contract, TopologyMode.DECLARE_EXCHANGES);
        client.publish(remind.message(ENTRY).delay(ofSeconds(25))).getOrThrow();

        CompletableFuture<MigrationReport> retiring =
                inBackground(migration(contract).retire());
        while (!retiring.isDone()) {
            assertThat(client.call(quote, ENTRY, ofSeconds(20)).getOrThrow()).isEqualTo(ENTRY);
            Thread.sleep(50);
        }

        assertThat(retiring.get().steps()).contains("Retired queue \"quotes\".", "Retired queue \"ledger\".");
        eventually(() -> assertThat(handled).containsExactly(ENTRY));
        assertThat(names("queues")).allMatch(name -> name.startsWith("ledger-2") || name.equals("quotes-2"));
    }

    @Test
    void aConsumerThatDoesNotKnowTheNewQueueIsRefusedAndAfterARollbackHasEveryMessage() throws Exception {
        Subscription<Entry> before = DEBIT.consumedBy(OLD);
        start(Worker.builder(BEFORE).handle(before, record));
        Worker deployed = start(Worker.builder(DEPLOYED).handle(BOOK, record));
        Traffic traffic = new Traffic(client(DEPLOYED, TopologyMode.DECLARE), "a", DEBIT::message);

        assertThat(refusal(migration(DEPLOYED).run())).contains("has consumers that do not know queue \"ledger-2\"");
        deployed.close();

        List<Entry> sent = traffic.stop();
        eventually(() -> assertThat(handled).containsExactlyInAnyOrderElementsOf(sent));
        assertThat(depth("ledger-2")).isZero();
    }

    @Test
    void queuesOfTypeScriptAndWithALimitOfTwentyAreReplacedAsTheyStand() throws Exception {
        Queue theirs = OLD.retry(Retry.ttlBackoff().maxRetries(1).initialDelay(ofSeconds(3)));
        Queue limited = Queue.quorum("audit").deadLetterQueue();
        node.declare(Contract.of(DEBIT.consumedBy(theirs)).compatibleWithTypeScript(), host);
        node.declare(Contract.of(DEBIT.consumedBy(limited.deliveryLimit(20))), host);
        Subscription<Entry> book = DEBIT.consumedBy(NEW.replaces(theirs));
        Subscription<Entry> audit =
                DEBIT.consumedBy(Queue.quorum("audit-2").deadLetterQueue().replaces(limited));
        Contract contract = Contract.of(book, audit);
        start(Worker.builder(contract)
                .handle(book, delivery -> delivery.attempt() == 1 ? Handler.retry("later") : record.handle(delivery))
                .handle(audit, record));
        client(contract, TopologyMode.DECLARE).publish(DEBIT, ENTRY).getOrThrow();

        migration(contract).run().getOrThrow();

        eventually(() -> assertThat(handled).containsExactly(ENTRY, ENTRY));
        assertThat(names("queues")).containsExactlyInAnyOrder("ledger-2", "ledger-2.dlq", "audit-2", "audit-2.dlq");
        assertThat(api.drift(contract).getOrThrow()).isEmpty();
    }

    @Test
    void theBindingsOfOthersAreCarriedOverAndPoliciesAreNamed() throws Exception {
        node.declare(BEFORE, host);
        Channel channel = channel();
        channel.queueBind("ledger", "amq.headers", "", Map.of("level", 3, "x-match", "all"));
        channel.queueDeclare("alerts", true, false, false, Map.of());
        channel.queueBind("alerts", "ledger.dlx", "");
        node.policy(host, "policies", "cap", "^ledger$", "queues", 0, "{\"max-length\": 500}");

        MigrationReport report = migration(DEPLOYED).run().getOrThrow();

        assertThat(String.join("\n", report.notes()))
                .contains("\"amq.headers\"", "\"alerts\"", "policy \"cap\" applies to queue \"ledger\" and not to")
                .doesNotContain("earlier release");
        var headers = new AMQP.BasicProperties.Builder().headers(Map.of("level", 3));
        channel.basicPublish("amq.headers", "", headers.build(), new byte[0]);
        channel.basicPublish("ledger-2.dlx", "", null, new byte[0]);
        eventually(() -> assertThat(List.of(depth("ledger-2"), depth("alerts"))).containsExactly(1L, 1L));
        assertThat(names("queues")).doesNotContain("ledger");
    }

    @Test
    void aLetterThatTheBrokerPutInASharedQueueIsReplayedToTheNewQueue() throws Exception {
        Exchange failures = Exchange.fanout("failures");
        Binding shared = Binding.of(failures, Queue.quorum("letters"), "");
        Command<Entry> before = Command.of(OLD.deadLetter(failures), Entry.class);
        Command<Entry> after = Command.of(NEW.deadLetter(failures), Entry.class);
        client(Contract.of(before, shared), TopologyMode.DECLARE)
                .publish(before.message(ENTRY).expiration(ofMillis(1)))
                .getOrThrow();
        eventually(() -> assertThat(depth("letters")).isOne());

        migration(Contract.of(Command.of(after.queue().replaces(before.queue()), Entry.class), shared))
                .retire()
                .run()
                .getOrThrow();

        start(Worker.builder(Contract.of(after, shared)).handle(after, record));
        replay("letters");
        eventually(() -> assertThat(handled).containsExactly(ENTRY));
    }

    @Test
    void aMessageThatSomeoneHoldsUnackedKeepsItsQueueAndASecondRunIsRefused() throws Exception {
        Queue old = Queue.classic("ledger").deadLetterQueue();
        Subscription<Entry> book = DEBIT.consumedBy(NEW.replaces(old));
        client(Contract.of(DEBIT.consumedBy(old)), TopologyMode.DECLARE)
                .publish(DEBIT, ENTRY)
                .getOrThrow();
        Channel holder = channel();
        GetResponse held = holder.basicGet("ledger", false);
        start(Worker.builder(Contract.of(book)).handle(book, record));

        CompletableFuture<MigrationReport> first = inBackground(migration(Contract.of(book)));
        awaitProgress("Waiting for 1 message to leave");

        assertThat(refusal(migration(Contract.of(book)).run())).contains("another run");
        holder.basicNack(held.getEnvelope().getDeliveryTag(), false, true);
        first.get(90, TimeUnit.SECONDS);
        eventually(() -> assertThat(handled).containsExactly(ENTRY));
    }

    @Test
    void anEarlierReleaseThatDeclaresTheOldQueueAgainLosesNothingAndAnotherRunRemovesIt() throws Exception {
        Command<Entry> before = Command.of(OLD, Entry.class);
        Command<Entry> command = Command.of(NEW.replaces(OLD), Entry.class);
        Contract contract = Contract.of(command, BOOK);
        start(Worker.builder(contract).handle(command, record).handle(BOOK, record));
        Entry event = new Entry("event", 0);

        Client earlier = client(BEFORE.and(Contract.of(before)), TopologyMode.DECLARE);
        earlier.publish(before, ENTRY).getOrThrow();
        earlier.publish(DEBIT, event).getOrThrow();

        eventually(() -> assertThat(handled).containsExactly(event));
        assertThat(api.drift(contract).getOrThrow()).extracting(Drift::name).contains("ledger");
        migration(contract).run().getOrThrow();
        eventually(() -> assertThat(handled).containsExactlyInAnyOrder(event, event, ENTRY));
        assertThat(names("queues")).containsExactlyInAnyOrder("ledger-2", "ledger-2.dlq");
    }

    @Test
    void theManagementApiOfAnotherVirtualHostIsRefused() {
        String other = node.newVirtualHost();
        node.declare(BEFORE, host);
        node.declare(BEFORE, other);

        assertThat(refusal(Migration.of(DEPLOYED, connections, api.virtualHost(other))
                        .run()))
                .contains("is not on the broker and virtual host");
    }

    @Test
    void aQueueThatHasNotFinishedItsOwnTakeoverCannotBeReplaced() {
        node.declare(BEFORE, host);
        start(Worker.builder(DEPLOYED).handle(BOOK, record));
        Source<Entry> third =
                DEBIT.consumedBy(Queue.quorum("ledger-3").deadLetterQueue().replaces(NEW));

        eventually(() -> assertThat(refusal(migration(Contract.of(third)).plan()))
                .contains("has not finished taking over from queue \"ledger\""));
    }

    @Test
    void aMigrationThatEndedHalfwayShowsInDriftAndCannotBeUndoneUntilItIsFinished() {
        node.declare(BEFORE, host);
        node.declare(DEPLOYED, host);
        assertThat(api.drift(DEPLOYED).getOrThrow()).isEmpty();
        Migration ending = migration(DEPLOYED).onProgress(line -> {
            if (line.startsWith("Switched")) {
                throw new CancellationException(line);
            }
        });
        assertThat(ending.run().isOk()).isFalse();

        assertThat(api.drift(DEPLOYED).getOrThrow())
                .filteredOn(drift -> drift.kind().equals("migrating"))
                .extracting(Drift::name)
                .containsExactly("ledger");
        Contract back = Contract.of(DEBIT.consumedBy(OLD.replaces(NEW)));
        assertThat(refusal(migration(back).plan())).contains("has not finished taking over from queue \"ledger\"");

        migration(DEPLOYED).run().getOrThrow();
        assertThat(api.drift(DEPLOYED).getOrThrow()).isEmpty();
        assertThat(migration(back).plan().isOk()).isTrue();
    }

    @Test
    void aQueueThatIsNoLongerWantedIsUnboundFinishedAndThenDeleted() throws Exception {
        Subscription<Entry> kept = DEBIT.consumedBy(NEW);
        Subscription<Entry> unwanted = DEBIT.consumedBy(OLD);
        Worker last = start(Worker.builder(Contract.of(unwanted)).handle(unwanted, record));
        Client publisher = client(Contract.of(kept), TopologyMode.DECLARE);
        publisher.publish(DEBIT, ENTRY).getOrThrow();
        Channel channel = channel();

        channel.queueUnbind("ledger", "bank", "debit");
        publisher.publish(DEBIT, new Entry("a", 2)).getOrThrow();
        eventually(() -> assertThat(handled).containsExactly(ENTRY));
        last.close();

        assertThat(channel.queueDelete("ledger").getMessageCount()).isZero();
        assertThat(depth("ledger-2")).isEqualTo(2);
    }

    /** One message waits, so that its account's later ones are in the new queue while earlier ones are in the old. */
    private Handler<Entry> heldUpOn(String account, CountDownLatch released) {
        AtomicBoolean first = new AtomicBoolean(true);
        return delivery -> {
            if (delivery.payload().account().equals(account) && first.getAndSet(false)) {
                released.await();
            }
            return record.handle(delivery);
        };
    }

    private CompletableFuture<MigrationReport> inBackground(Migration migration) {
        return CompletableFuture.supplyAsync(
                () -> migration.onProgress(progress::add).run().getOrThrow(), work -> new Thread(work).start());
    }

    private void awaitProgress(String start) {
        eventually(() -> assertThat(progress).anyMatch(line -> line.startsWith(start)));
    }

    private static String refusal(Result<MigrationReport, ContractError> result) {
        return result.match(report -> "it went ahead: " + report, String::valueOf, defect -> "it failed: " + defect);
    }
}
