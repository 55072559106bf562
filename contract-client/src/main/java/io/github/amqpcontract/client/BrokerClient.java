package io.github.amqpcontract.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.confirm.CallbackExecutor;
import io.github.amqpcontract.client.confirm.ConfirmedPublisher;
import io.github.amqpcontract.client.confirm.Resending;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.HealthReporter;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.rpc.PendingCalls;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.client.watch.Watch;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The client's life, and the blocking and asynchronous forms of its calls. */
final class BrokerClient implements Client {
    private static final String NO_MESSAGE = "the route or the message is null";
    private static final String NO_CALL = "a call needs an RPC, a request and a timeout that is not negative";
    private static final String CALLBACKS_STUCK =
            "futures cannot complete: callbacks block all " + CallbackExecutor.MAX_THREADS + " threads that run them";

    /** Closing lets the last futures complete, unless a callback holds them up. */
    private static final Duration LAST_CALLBACKS = Duration.ofMillis(250);

    record Settings(
            PublishDefaults defaults,
            Resending resending,
            InterceptorChain<Confirmed, ValidationError> publishInterceptors,
            InterceptorChain<Object, CallError<Object>> callInterceptors,
            int maxUnconfirmed,
            long maxUnconfirmedBytes,
            Duration closeTimeout) {}

    private final ServiceSetup setup;
    private final @Nullable Watch watch;
    private final Duration closeTimeout;
    private final ConfirmedPublisher publisher;
    private final CallbackExecutor callbacks = new CallbackExecutor(this::healthChanged);

    /** Blocking calls have their own, so that they never wait behind a callback, which may be waiting for them. */
    private final CallbackExecutor awaited = new CallbackExecutor(this::healthChanged);

    private final PublishPipeline publishing;
    private final CallPipeline calling;
    private final HealthReporter reporter;
    private final Runnable onLinkChange = this::linkChanged;
    private final AtomicReference<Health.State> phase = new AtomicReference<>(Health.State.RUNNING);

    private BrokerClient(ServiceSetup setup, Settings settings) {
        this.setup = setup;
        this.watch = setup.publishing().watch();
        this.closeTimeout = settings.closeTimeout;
        this.publisher = new ConfirmedPublisher(
                setup.publishing(),
                settings.maxUnconfirmed,
                settings.maxUnconfirmedBytes,
                setup::clientReconnected,
                setup.migrations()::addressedAgain);
        this.publishing = new PublishPipeline(
                publisher,
                settings.defaults,
                settings.resending,
                settings.publishInterceptors,
                callbacks,
                awaited,
                setup.migrations(),
                setup::repairSoon);
        this.calling = new CallPipeline(
                setup.topology(),
                PendingCalls.through(publisher),
                settings.defaults,
                settings.callInterceptors,
                callbacks,
                awaited);
        this.reporter = new HealthReporter(this::health, setup.healthListeners());
        publisher.onHealthChange(reporter::changed);
        setup.onHealthChange(reporter::changed);
    }

    static Result<Client, ContractError> connect(ServiceSetup setup, Settings settings) {
        BrokerClient client = new BrokerClient(setup, settings);
        Deadline deadline = Deadline.in(setup.connectTimeout());
        try {
            OpenConnection session = setup.publishing().acquire(client.onLinkChange, deadline);
            setup.establishClient(session, deadline);
            client.publisher.start(session);
            client.reporter.start();
            if (client.watch != null) {
                client.watch.admit(client);
            }
            return Result.ok(client);
        } catch (IOException failure) {
            setup.publishing().release(client.onLinkChange);
            return Result.defect(failure);
        }
    }

    private void linkChanged() {
        publisher.linkChanged();
        reporter.changed();
    }

    private void healthChanged() {
        reporter.changed();
    }

    @Override
    public <T> Result<Confirmed, ValidationError> publish(Route<T> route, T payload) {
        return publish(sending(route == null ? null : route.message(payload)));
    }

    @Override
    public Result<Confirmed, ValidationError> publish(Outgoing<?> message) {
        return publish(sending(message));
    }

    @Override
    public Result<Confirmed, ValidationError> publish(Encoded message) {
        return publish(sending(message));
    }

    @Override
    public <T> CompletableFuture<Result<Confirmed, ValidationError>> publishAsync(Route<T> route, T payload) {
        return start(sending(route == null ? null : route.message(payload)));
    }

    @Override
    public CompletableFuture<Result<Confirmed, ValidationError>> publishAsync(Outgoing<?> message) {
        return start(sending(message));
    }

    @Override
    public CompletableFuture<Result<Confirmed, ValidationError>> publishAsync(Encoded message) {
        return start(sending(message));
    }

    @Override
    public List<Result<Confirmed, ValidationError>> publishAll(List<? extends Outgoing<?>> messages) {
        if (messages == null) {
            return List.of(misuse(NO_MESSAGE));
        }
        List<@Nullable Sending> all = new ArrayList<>(messages.size());
        messages.forEach(message -> all.add(sending(message)));
        Deadline deadline = deadline();
        List<CompletableFuture<Result<Confirmed, ValidationError>>> started = new ArrayList<>(all.size());
        for (Sending message : all) {
            started.add(
                    message == null ? completedFuture(misuse(NO_MESSAGE)) : publishing.startAwaited(message, deadline));
        }
        List<Result<Confirmed, ValidationError>> results = new ArrayList<>(all.size());
        for (int i = 0; i < all.size(); i++) {
            Sending message = all.get(i);
            results.add(message == null ? started.get(i).join() : publishing.await(started.get(i), message, deadline));
        }
        return List.copyOf(results);
    }

    private Result<Confirmed, ValidationError> publish(@Nullable Sending message) {
        if (message == null) {
            return misuse(NO_MESSAGE);
        }
        Deadline deadline = deadline();
        return publishing.await(publishing.startAwaited(message, deadline), message, deadline);
    }

    private CompletableFuture<Result<Confirmed, ValidationError>> start(@Nullable Sending message) {
        return message == null
                ? completedFuture(misuse(NO_MESSAGE))
                : watched(publishing.start(message, deadline()), "a publishAsync, or a callback on it, has not ended");
    }

    private <T> CompletableFuture<T> watched(CompletableFuture<T> started, String what) {
        return watch == null ? started : watch.until(started, what);
    }

    private Deadline deadline() {
        return Deadline.in(setup.publishTimeout());
    }

    @Override
    public <Q, R, E> Result<R, CallError<E>> call(Rpc<Q, R, E> rpc, Q request, Duration timeout) {
        return rpc == null ? misuse(NO_CALL) : callWith(rpc, rpc.message(request), timeout);
    }

    @Override
    public <Q, R, E> Result<R, CallError<E>> callWith(Rpc<Q, R, E> rpc, Outgoing<Q> request, Duration timeout) {
        String mistake = mistakeIn(rpc, request, timeout);
        return mistake != null ? misuse(mistake) : calling.call(rpc, Sending.of(request, lastBroker()), timeout);
    }

    @Override
    public <Q, R, E> CompletableFuture<Result<R, CallError<E>>> callAsync(
            Rpc<Q, R, E> rpc, Q request, Duration timeout) {
        return rpc == null ? completedFuture(misuse(NO_CALL)) : callWithAsync(rpc, rpc.message(request), timeout);
    }

    @Override
    public <Q, R, E> CompletableFuture<Result<R, CallError<E>>> callWithAsync(
            Rpc<Q, R, E> rpc, Outgoing<Q> request, Duration timeout) {
        String mistake = mistakeIn(rpc, request, timeout);
        return mistake != null
                ? completedFuture(misuse(mistake))
                : watched(
                        calling.start(rpc, Sending.of(request, lastBroker()), timeout),
                        "a callAsync awaits its reply, or a callback on it has not ended");
    }

    private static @Nullable String mistakeIn(
            @Nullable Rpc<?, ?, ?> rpc, @Nullable Outgoing<?> request, @Nullable Duration timeout) {
        if (rpc == null || request == null || timeout == null || timeout.isNegative()) {
            return NO_CALL;
        }
        return request.route().equals(rpc.requests())
                ? null
                : "the request is not for this RPC; make it with the RPC's message()";
    }

    private @Nullable Sending sending(@Nullable Outgoing<?> message) {
        return message == null ? null : Sending.of(message, lastBroker());
    }

    private @Nullable Sending sending(@Nullable Encoded message) {
        return message == null ? null : Sending.of(message, lastBroker());
    }

    private @Nullable InetSocketAddress lastBroker() {
        return setup.publishing().broker();
    }

    private static <T, E> Result<T, E> misuse(String what) {
        return Result.defect(new IllegalArgumentException(what));
    }

    @Override
    public Topology topology() {
        return setup.topology();
    }

    @Override
    public Health health() {
        Health.State state = Objects.requireNonNull(phase.get());
        Health health = state == Health.State.RUNNING ? whileOpen() : Health.of(state, null);
        return health.counting(publisher.unconfirmed(), 0);
    }

    private Health whileOpen() {
        Health health = publisher.health();
        if (health.state() != Health.State.RUNNING) {
            return health;
        }
        return callbacks.isExhausted() || awaited.isExhausted()
                ? Health.of(Health.State.BLOCKED, CALLBACKS_STUCK)
                : setup.health();
    }

    @Override
    public Optional<InetSocketAddress> broker() {
        return Optional.ofNullable(setup.publishing().session())
                .filter(open -> phase.get() != Health.State.CLOSED)
                .map(OpenConnection::broker);
    }

    @Override
    public Optional<Duration> defaultExpiration() {
        return publishing.defaults().template().expiration();
    }

    @Override
    public void close() {
        if (!phase.compareAndSet(Health.State.RUNNING, Health.State.DRAINING)) {
            return;
        }
        reporter.changed();
        calling.calls().cancelAll();
        publisher.close(Deadline.in(closeTimeout));
        calling.calls().cancelAll(); // any that slipped in meanwhile
        setup.close();
        setup.publishing().release(onLinkChange);
        phase.set(Health.State.CLOSED);
        reporter.changed();
        callbacks.awaitIdle(Deadline.in(LAST_CALLBACKS));
    }
}
