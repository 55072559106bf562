package io.github.amqpcontract.client;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.confirm.ConfirmedPublisher;
import io.github.amqpcontract.client.confirm.PublishOutcome;
import io.github.amqpcontract.client.confirm.Resending;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.HealthReporter;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.rpc.PendingCalls;
import io.github.amqpcontract.client.topology.ServiceSetup;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The client's life, and the blocking and asynchronous forms of its calls. */
final class BrokerClient implements Client {
    private static final PublishOutcome INTERRUPTED =
            new PublishOutcome(PublishOutcome.Kind.INTERRUPTED, "the thread was interrupted", true);

    /** Closing lets the last futures complete, unless a callback holds them up. */
    private static final Duration LAST_CALLBACKS = Duration.ofMillis(250);

    record Settings(
            PublishDefaults defaults,
            Resending resending,
            Chain<Confirmed, ValidationError> publishInterceptors,
            Chain<Object, CallError<Object>> callInterceptors,
            int maxUnconfirmed,
            long maxUnconfirmedBytes,
            Duration closeTimeout) {}

    private final ServiceSetup setup;
    private final Duration closeTimeout;
    private final ConfirmedPublisher publisher;
    private final PublishPipeline publishing;
    private final CallPipeline calling;
    private final HealthReporter reporter;
    private final Runnable onLinkChange = this::linkChanged;
    private final AtomicReference<Health.State> phase = new AtomicReference<>(Health.State.RUNNING);

    private BrokerClient(ServiceSetup setup, Settings settings) {
        this.setup = setup;
        this.closeTimeout = settings.closeTimeout;
        this.publisher = new ConfirmedPublisher(
                setup.publishing(), settings.maxUnconfirmed, settings.maxUnconfirmedBytes, setup::repair);
        this.publishing =
                new PublishPipeline(publisher, settings.defaults, settings.resending, settings.publishInterceptors);
        this.calling = new CallPipeline(
                new PendingCalls(publisher), settings.defaults, settings.callInterceptors, publisher.completions());
        this.reporter = new HealthReporter(this::health, setup.healthListeners());
    }

    static Result<Client, ContractError> connect(ServiceSetup setup, Settings settings) {
        BrokerClient client = new BrokerClient(setup, settings);
        Deadline deadline = Deadline.in(setup.connectTimeout());
        try {
            OpenConnection session = setup.publishing().acquire(client.onLinkChange, deadline);
            setup.establish(session, deadline);
            client.publisher.start(session);
            client.reporter.start();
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
        return publish(message == null ? null : Sending.of(message));
    }

    @Override
    public <T> CompletableFuture<Result<Confirmed, ValidationError>> publishAsync(Route<T> route, T payload) {
        return start(sending(route == null ? null : route.message(payload)), deadline(), false);
    }

    @Override
    public CompletableFuture<Result<Confirmed, ValidationError>> publishAsync(Outgoing<?> message) {
        return start(sending(message), deadline(), false);
    }

    @Override
    public CompletableFuture<Result<Confirmed, ValidationError>> publishAsync(Encoded message) {
        return start(message == null ? null : Sending.of(message), deadline(), false);
    }

    @Override
    public List<Result<Confirmed, ValidationError>> publishAll(List<? extends Outgoing<?>> messages) {
        List<@Nullable Sending> all = new ArrayList<>();
        if (messages == null) {
            all.add(null);
        } else {
            messages.forEach(message -> all.add(sending(message)));
        }
        Deadline deadline = deadline();
        var started =
                all.stream().map(message -> start(message, deadline, true)).toList();
        List<Result<Confirmed, ValidationError>> results = new ArrayList<>(all.size());
        for (int i = 0; i < all.size(); i++) {
            results.add(await(started.get(i), all.get(i)));
        }
        return List.copyOf(results);
    }

    private Result<Confirmed, ValidationError> publish(@Nullable Sending message) {
        return await(start(message, deadline(), true), message);
    }

    private CompletableFuture<Result<Confirmed, ValidationError>> start(
            @Nullable Sending message, Deadline deadline, boolean awaited) {
        return message == null
                ? misuse("the route or the message is null")
                : publishing.start(message, deadline, awaited);
    }

    private Deadline deadline() {
        return Deadline.in(setup.publishTimeout());
    }

    @Override
    public <Q, R, E> Result<R, CallError<E>> call(Rpc<Q, R, E> rpc, Q request, Duration timeout) {
        Outgoing<Q> message = rpc == null ? null : rpc.message(request);
        return await(startCall(rpc, message, timeout), sending(message));
    }

    @Override
    public <Q, R, E> Result<R, CallError<E>> callWith(Rpc<Q, R, E> rpc, Outgoing<Q> request, Duration timeout) {
        return await(startCall(rpc, request, timeout), sending(request));
    }

    @Override
    public <Q, R, E> CompletableFuture<Result<R, CallError<E>>> callAsync(
            Rpc<Q, R, E> rpc, Q request, Duration timeout) {
        return startCall(rpc, rpc == null ? null : rpc.message(request), timeout);
    }

    @Override
    public <Q, R, E> CompletableFuture<Result<R, CallError<E>>> callWithAsync(
            Rpc<Q, R, E> rpc, Outgoing<Q> request, Duration timeout) {
        return startCall(rpc, request, timeout);
    }

    private <Q, R, E> CompletableFuture<Result<R, CallError<E>>> startCall(
            @Nullable Rpc<Q, R, E> rpc, @Nullable Outgoing<Q> request, @Nullable Duration timeout) {
        if (rpc == null || request == null || timeout == null || timeout.isNegative()) {
            return misuse("a call needs an RPC, a request and a timeout that is not negative");
        }
        if (!request.route().equals(rpc.requests())) {
            return misuse("the request is not for this RPC; make it with the RPC's message()");
        }
        return calling.start(rpc, Sending.of(request), timeout);
    }

    private static @Nullable Sending sending(@Nullable Outgoing<?> message) {
        return message == null ? null : Sending.of(message);
    }

    private static <T, E> CompletableFuture<Result<T, E>> misuse(String what) {
        return CompletableFuture.completedFuture(Result.defect(new IllegalArgumentException(what)));
    }

    /** Needs no timeout of its own: every future here completes by its deadline. */
    private static <T, E> Result<T, E> await(CompletableFuture<Result<T, E>> future, @Nullable Sending message) {
        try {
            return future.get();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            PublishFailure failure = new PublishFailure(message == null ? "" : message.messageId(), INTERRUPTED);
            return future.getNow(Result.defect(failure));
        } catch (ExecutionException bug) {
            return Result.defect(bug);
        }
    }

    @Override
    public Topology topology() {
        return setup.topology();
    }

    @Override
    public Health health() {
        Health.State state = Objects.requireNonNull(phase.get());
        Health health = state == Health.State.RUNNING ? HealthReporter.of(setup.publishing()) : Health.of(state, null);
        return health.counting(publisher.unconfirmed(), 0);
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
        setup.publishing().release(onLinkChange);
        phase.set(Health.State.CLOSED);
        reporter.changed();
        publisher.completions().awaitIdle(Deadline.in(LAST_CALLBACKS));
    }
}
