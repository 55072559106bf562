package io.github.amqpcontract.testkit;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.watch.Watch;
import io.github.amqpcontract.routing.KeyTemplate;
import io.github.amqpcontract.testkit.broker.Broker;
import io.github.amqpcontract.testkit.broker.SharedBroker;
import io.github.amqpcontract.testkit.node.LoopbackPorts;
import io.github.amqpcontract.testkit.node.QueueInspector;
import io.github.amqpcontract.testkit.proxy.FaultProxy;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * An empty virtual host on a real RabbitMQ, with ways to look into it and to break it. A test gets one from
 * {@link AmqpTest}; any other program from {@link #open()}.
 *
 * <p>Unlike the rest of the library, it fails by throwing. A wait that times out throws an {@link AssertionError} with
 * every queue's depth and the dead letters' reasons. Thread-safe.
 */
public final class TestBroker implements AutoCloseable {
    private final String virtualHost = "t" + UUID.randomUUID().toString().substring(0, 8);
    private final OpenServices services = new OpenServices();
    private final AtomicInteger taps = new AtomicInteger();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Broker broker;
    private final BrokerLease lease;
    private final FaultProxy proxy;
    private final Faults faults;
    private final DirectConnection direct;

    /** Apart from the other connection, since a memory alarm blocks a connection that has published. */
    private final DirectConnection producer;

    /** Apart from the other connection, since the test can do anything to its channels. */
    private final DirectConnection plain;

    private final DeadLetterFinder deadLetters;
    private final ConditionWaiter waits;
    private final TestTraffic traffic = new TestTraffic();
    private final Watch watch;
    private final QuietCheck quiet;

    TestBroker(Broker broker, BrokerLease.Kind kind) {
        this.broker = broker;
        lease = new BrokerLease(kind);
        try {
            broker.addVirtualHost(virtualHost);
            proxy = FaultProxy.to(broker.endpoint().host(), broker.endpoint().port());
        } catch (RuntimeException e) {
            lease.release();
            throw e;
        }
        faults = new Faults(proxy, broker, lease);
        direct = new DirectConnection(broker.endpoint(), virtualHost);
        producer = new DirectConnection(broker.endpoint(), virtualHost);
        plain = new DirectConnection(broker.endpoint(), virtualHost);
        deadLetters = new DeadLetterFinder(direct, traffic.topologies());
        waits = new ConditionWaiter(direct, () -> broker.queues(virtualHost), deadLetters::isDeadLetterQueue);
        watch = Watch.open(virtualHost, traffic);
        var gauge = new QueueGauge(broker, virtualHost, direct, proxy);
        quiet = new QuietCheck(watch, traffic.timed(), gauge, waits, traffic.topologies());
    }

    /**
     * Opens one outside JUnit; the caller closes it. The first in a JVM starts the broker that {@code AMQP_TEST_BROKER}
     * names, which stops when the JVM does. A local node listens on free loopback ports, keeps its files in a temporary
     * folder, touches no RabbitMQ that is already running, and is removed even after a {@code kill -9}.
     */
    public static TestBroker open() {
        return new TestBroker(SharedBroker.shared(), BrokerLease.Kind.STANDALONE);
    }

    /** The virtual host's URI through a proxy of its own, which is where {@link #faults()} strike. */
    public String uri() {
        return broker.endpoint().at(LoopbackPorts.LOOPBACK, proxy.port()).uri(virtualHost);
    }

    /** The virtual host's URI with no proxy in the way. */
    public String directUri() {
        return broker.endpoint().uri(virtualHost);
    }

    /** RabbitMQ's version, such as {@code 4.2.5}. */
    public String version() {
        return direct.call(
                "read the version",
                open -> String.valueOf(
                        open.getConnection().getServerProperties().get("version")));
    }

    /** Sets how long each later wait may take. The default is 30 s. */
    @CanIgnoreReturnValue
    public TestBroker timeout(Duration timeout) {
        waits.timeout(timeout);
        return this;
    }

    public Faults faults() {
        return faults;
    }

    /** How many connections to {@link #uri()} are open. */
    public int connections() {
        return proxy.connections();
    }

    /** Connects a client with default settings, and closes it after the test. */
    @CanIgnoreReturnValue
    public Client client(Contract contract) {
        return connect(Client.builder(contract));
    }

    /** Connects a client to {@link #uri()}, and closes it after the test. */
    @CanIgnoreReturnValue
    public Client connect(Client.Builder builder) {
        Client client = services.add(builder.uri(uri()).connect().getOrThrow());
        traffic.starting(client.topology());
        return client;
    }

    /** Starts a worker on {@link #uri()}, and closes it after the test. Its handlers then get a second to finish. */
    @CanIgnoreReturnValue
    public Worker start(Worker.Builder builder) {
        Worker worker = services.add(builder.uri(uri()).start().getOrThrow());
        traffic.starting(worker.topology());
        return worker;
    }

    /** Declares a contract's exchanges, queues and bindings, after {@link #declareExisting what it takes to exist}. */
    public void declare(Contract contract) {
        Topology topology = contract.check().getOrThrow();
        declareExisting(contract);
        direct.run("declare " + contract, open -> DirectDeclarer.declare(open, topology));
        traffic.starting(topology);
    }

    /**
     * Plays the owner of the exchanges and queues that a contract calls {@code existing()}. Each that is missing is declared
     * as the contract describes it.
     */
    public void declareExisting(Contract contract) {
        Topology topology = contract.check().getOrThrow();
        for (Exchange exchange : topology.exchanges()) {
            if (exchange.isExisting() && !direct.hasExchange(exchange.name())) {
                direct.run("declare " + exchange, open -> DirectDeclarer.declare(open, exchange));
            }
        }
        for (Queue queue : topology.queues()) {
            if (queue.isExisting() && direct.depth(queue.name()).isEmpty()) {
                direct.run("declare " + queue, open -> DirectDeclarer.declare(open, queue));
            }
        }
        traffic.starting(topology);
    }

    /** Validates and publishes a payload past the proxy, and waits until the broker has confirmed and routed it. */
    public <T> void publish(Route<T> route, T payload) {
        Encoded message = route.message(payload).encode().getOrThrow();
        publish(
                deadLetters.allowsUnrouted(route)
                        ? message.toBuilder().mandatory(false).build()
                        : message);
    }

    /**
     * Publishes a message past the proxy with no check at all, as a foreign producer would, and waits for its confirm.
     * It fails if the broker refuses it, or if it is mandatory and reaches no queue.
     */
    public void publish(Encoded raw) {
        Runnable confirmed = traffic.publishing(raw, true);
        producer.publish(raw, waits.timeout());
        confirmed.run();
    }

    /**
     * Waits until all that is under way has ended, however many steps that takes: handlers, publishes, calls, outboxes,
     * workflows' timeouts that are due, and the messages in queues that have a consumer. It covers every client and worker
     * that this JVM has on the virtual host, and their dispatchers and workflow runners.
     *
     * <p>It does not wait for a time that has not come, as that of a retry or a delay: {@link #advance} brings those on. A
     * batch or a rate limit is waited for if it allows a start within 5 s, and so are a message's first three
     * postponements. The failure says what is outstanding, and where.
     */
    public void awaitQuiet() {
        quiet.await(true);
    }

    /**
     * Goes on as if this much time had passed, for retries, postponements, delays, scheduled outbox rows, workflows' timeouts,
     * batches, rate limits and circuit breakers. It waits for quiet, releases what falls due in order of time, and waits for
     * quiet after each. What is not due yet comes that much sooner.
     *
     * <p>The clocks that your code reads do not move. Nor do messages' TTLs and expirations, or the inbox's retention.
     */
    public void advance(Duration time) {
        try (var skip = new TimeSkip(quiet, message -> producer.publish(message, waits.timeout()))) {
            skip.advance(time);
        }
    }

    /**
     * The payloads that the test and its services in this JVM have published on this route, and the broker has confirmed, in
     * order. Retries, dead letters and replays are left out, and so are the test's own bytes that break the schema. A message
     * with a delay on the broker counts at once, and an outbox's row when it is dispatched. It does not wait.
     */
    public <T> List<T> published(Route<T> route) {
        return traffic.published().of(route, deadLetters.readerOf(route), traffic.routes());
    }

    /** Starts {@link #published} afresh. In a Spring test, whose broker lasts for the class, each test begins with this. */
    public void forgetPublished() {
        traffic.published().forget();
    }

    /**
     * Starts copying an event's messages to a queue of the testkit's. Its exchange must exist. While it is tapped, the
     * event counts as routed.
     */
    public <T> Tap<T> tap(Event<T> event) {
        String queue = "tap-" + taps.incrementAndGet();
        direct.run("tap " + event + " (declare its contract first)", open -> {
            open.queueDeclare(queue, true, false, false, null);
            open.queueBind(
                    queue,
                    event.exchange().name(),
                    KeyTemplate.parse(event.routingKey()).pattern());
        });
        return new Tap<>(
                direct,
                waits,
                queue,
                event.toString(),
                message -> deadLetters.readerOf(event).decode(message).getOrThrow());
    }

    /** The delayed messages of a {@code delayable} route that are waiting on the broker now, the earliest first. */
    public <T> List<Scheduled<T>> scheduled(Route<T> route) {
        return new WaitingMessages<>(producer, route, waits.timeout()).list();
    }

    /**
     * Makes all of those due now, so that a test need not wait for them, and gives their number. It fails if no queue takes
     * one, unless its event may go unrouted.
     */
    @CanIgnoreReturnValue
    public int makeDue(Route<?> route) {
        return new WaitingMessages<>(producer, route, waits.timeout()).makeDue();
    }

    /** Waits for a dead letter from the source's queue, and removes it. */
    @CanIgnoreReturnValue
    public DeadLetter awaitDeadLetter(Source<?> source) {
        return awaitDeadLetters(source, 1).get(0);
    }

    /**
     * Waits for this many dead letters from the source's queue, and removes them. Other queues' letters that are ahead
     * of them in a shared dead-letter queue are removed too, and kept for later calls.
     */
    @CanIgnoreReturnValue
    public List<DeadLetter> awaitDeadLetters(Source<?> source, int count) {
        List<String> queues = deadLetters.queuesOf(source);
        if (queues.isEmpty()) {
            throw waits.failure("No dead-letter queue is known for " + source.queue()
                    + ". If it has a deadLetter(exchange), pass its contract to declare() first.");
        }
        List<DeadLetter> letters = new ArrayList<>();
        waits.until(
                () -> {
                    letters.addAll(deadLetters.take(source.queue(), queues, count - letters.size()));
                    return letters.size() == count;
                },
                () -> count + " dead letter(s) from " + source.queue() + ", and took " + letters);
        return List.copyOf(letters);
    }

    /** Waits until the source's queue is {@linkplain #awaitIdle(Queue) idle}. */
    public void awaitIdle(Source<?> source) {
        awaitIdle(source.queue());
    }

    /**
     * Waits until the queue exists and has no message that is ready, unacked or waiting for a retry. A stream, which
     * keeps its messages, is never idle.
     *
     * <p>A broker given by URL does not tell its unacked messages promptly. There, this waits instead until every
     * delivery through {@link #uri()}, from whichever queue, is settled.
     */
    public void awaitIdle(Queue queue) {
        if (queue.isPerInstance()) {
            throw waits.failure("Only its worker can see a per-instance queue. Wait for what its handler does.");
        }
        List<String> names = new ArrayList<>(queue.waitQueueNames());
        BrokerQueues.standingFor(queue).forEach(each -> names.add(each.name()));
        waits.until(
                () -> holdNothing(names)
                        && direct.depth(names.get(names.size() - 1)).isPresent(),
                () -> queue + " to be idle, with " + proxy.unsettled() + " unacked on this test's connections");
    }

    /** The number of ready messages in a queue, which must exist. Unacked ones do not count. */
    public long depth(String queue) {
        return direct.depth(queue).orElseThrow(() -> missing(queue));
    }

    /** Waits until the queue exists and has exactly this many ready messages. */
    public void awaitDepth(String queue, long depth) {
        waits.until(
                () -> direct.depth(queue).filter(now -> now == depth).isPresent(),
                () -> "queue \"" + queue + "\" to have " + depth + " ready");
    }

    /** Waits for this many messages in a queue, and removes them. */
    @CanIgnoreReturnValue
    public List<Encoded> take(String queue, int count) {
        List<Encoded> taken = new ArrayList<>();
        waits.until(
                () -> {
                    direct.take(queue, count - taken.size()).ifPresent(taken::addAll);
                    return taken.size() == count;
                },
                () -> count + " message(s) in queue \"" + queue + "\", and took " + taken.size());
        return List.copyOf(taken);
    }

    /** Removes the messages that are ready now in a queue, which must exist. */
    @CanIgnoreReturnValue
    public List<Encoded> takeAll(String queue) {
        return List.copyOf(direct.take(queue, Integer.MAX_VALUE).orElseThrow(() -> missing(queue)));
    }

    /** Deletes a queue with its messages, in use or not. */
    public void deleteQueue(String name) {
        direct.run("delete queue \"" + name + "\"", open -> open.queueDelete(name));
    }

    /** Deletes an exchange with its bindings. */
    public void deleteExchange(String name) {
        direct.run("delete exchange \"" + name + "\"", open -> open.exchangeDelete(name));
    }

    /** A new plain channel on {@link #directUri()}, with no automatic recovery. It is closed after the test. */
    public Channel channel() {
        return plain.call("open a channel", open -> open.getConnection().createChannel());
    }

    /** Ends the faults, closes what was started here, and deletes the virtual host. Later calls do nothing. */
    @Override
    public void close() {
        if (!closed.compareAndSet(false, true)) {
            return;
        }
        // A test that timed out arrives interrupted, and must still leave the broker fit for the next.
        boolean interrupted = Thread.interrupted();
        try {
            try (direct;
                    producer;
                    plain;
                    proxy;
                    watch) {
                faults.endAll();
                services.close();
            }
            broker.deleteVirtualHost(virtualHost);
        } finally {
            lease.release();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean holdNothing(List<String> queues) {
        return broker.erlang()
                .map(node -> QueueInspector.isEmpty(node, virtualHost, queues))
                .orElseGet(() -> IntStream.range(0, 2).allMatch(look -> seemEmpty(queues)));
    }

    private boolean seemEmpty(List<String> queues) {
        return quiet.gauge().holdAtMost(queues, 0)
                && proxy.unsettled() == 0
                && quiet.gauge().hasSeenMovesUpTo(proxy.lastHandBack());
    }

    private AssertionError missing(String queue) {
        return waits.failure("There is no queue \"" + queue + "\".");
    }
}
