package io.github.amqpcontract.client;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.confirm.Resending;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.wire.Sendable;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Publishes and calls against a contract. Thread-safe; one is enough for a process. It reconnects by itself.
 *
 * <p>A publish is Ok once the broker has confirmed and routed the message, an Err if the message is invalid and was not
 * sent, and otherwise a Defect whose cause is a {@link PublishFailure}. Messages that one thread publishes to one
 * exchange reach it in order.
 *
 * <p>Futures never complete exceptionally, nor on the connection's thread. A callback may block, and no blocking call
 * waits for one. Not for implementing, other than as a test double: later versions may add methods.
 */
public interface Client extends AutoCloseable {
    static Builder builder(Contract contract) {
        return new Builder(contract);
    }

    /** Publishes a payload under a new message id, and waits for the outcome. */
    @CheckReturnValue
    <T> Result<Confirmed, ValidationError> publish(Route<T> route, T payload);

    /** Publishes a message, and waits for the outcome. */
    @CheckReturnValue
    Result<Confirmed, ValidationError> publish(Outgoing<?> message);

    /** Publishes bytes as they are, within the limits, and waits for the outcome. A missing message id is added. */
    @CheckReturnValue
    Result<Confirmed, ValidationError> publish(Encoded message);

    /** As {@link #publish(Route, Object)}. It waits only at the bound of unconfirmed messages. */
    @CheckReturnValue
    <T> CompletableFuture<Result<Confirmed, ValidationError>> publishAsync(Route<T> route, T payload);

    /** As {@link #publish(Outgoing)}. It waits only at the bound of unconfirmed messages. */
    @CheckReturnValue
    CompletableFuture<Result<Confirmed, ValidationError>> publishAsync(Outgoing<?> message);

    /** As {@link #publish(Encoded)}. It waits only at the bound of unconfirmed messages. */
    @CheckReturnValue
    CompletableFuture<Result<Confirmed, ValidationError>> publishAsync(Encoded message);

    /** Publishes all within one {@code publishTimeout}, pipelined, and gives each its own outcome, in order. */
    @CheckReturnValue
    List<Result<Confirmed, ValidationError>> publishAll(List<? extends Outgoing<?>> messages);

    /**
     * Sends a request and waits for its reply. The request expires with the timeout. A Defect's cause is a
     * {@link CallFailure} if the server failed, or a {@link PublishFailure} if the request or the connection did.
     */
    @CheckReturnValue
    <Q, R, E> Result<R, CallError<E>> call(Rpc<Q, R, E> rpc, Q request, Duration timeout);

    /** As {@link #call}, for a request from {@link Rpc#message} with options. The call sets the correlation id. */
    @CheckReturnValue
    <Q, R, E> Result<R, CallError<E>> callWith(Rpc<Q, R, E> rpc, Outgoing<Q> request, Duration timeout);

    /** As {@link #call}. It waits only at the bound of unconfirmed messages. */
    @CheckReturnValue
    <Q, R, E> CompletableFuture<Result<R, CallError<E>>> callAsync(Rpc<Q, R, E> rpc, Q request, Duration timeout);

    /** As {@link #callWith}. It waits only at the bound of unconfirmed messages. */
    @CheckReturnValue
    <Q, R, E> CompletableFuture<Result<R, CallError<E>>> callWithAsync(
            Rpc<Q, R, E> rpc, Outgoing<Q> request, Duration timeout);

    /** The checked contract that it works with. */
    Topology topology();

    /** Its state now. To hear of changes, use the builder's {@code onHealth}. */
    Health health();

    /** The unresolved host and port of the broker that it is connected to. Empty while it has no connection. */
    Optional<InetSocketAddress> broker();

    /** The expiration that it gives a message that has none. */
    Optional<Duration> defaultExpiration();

    /**
     * Cancels pending calls, gives the publishes under way the {@code closeTimeout} to finish, fails the rest as
     * {@code CLOSED} and disconnects. Closing again does nothing.
     */
    @Override
    void close();

    /** Builds a {@link Client}. */
    final class Builder extends ServiceOptions<Builder> {
        private final Encoded.Builder template = Encoded.builder("", "");
        private final List<PublishInterceptor> publishInterceptors = new ArrayList<>();
        private final List<CallInterceptor> callInterceptors = new ArrayList<>();
        private Compression compression = Compression.NONE;
        private int compressAbove = Integer.MAX_VALUE;
        private Resending resending = Resending.NEVER;
        private int maxUnconfirmed = 10_000;
        private long maxUnconfirmedBytes = 16 << 20;
        private Duration closeTimeout = Duration.ofSeconds(5);

        private Builder(Contract contract) {
            super(contract);
        }

        /**
         * The routes that this client will publish; default all of the contract's. The start checks write permission
         * on their exchanges only, and {@link TopologyMode#DECLARE_EXCHANGES} declares only those. For an RPC, name its
         * {@link Rpc#requests() requests}.
         */
        public Builder publishes(Route<?>... routes) {
            return published(routes);
        }

        /** A header for every message that has none of that name. */
        public Builder defaultHeader(String name, Object value) {
            template.header(name, value);
            return this;
        }

        /** The priority of every message that has none. */
        public Builder defaultPriority(int priority) {
            template.priority(priority);
            return this;
        }

        /** The expiration of every message that has none. */
        public Builder defaultExpiration(Duration expiration) {
            template.expiration(expiration);
            return this;
        }

        /** Default true. False makes every message transient: a classic queue loses those when the broker restarts. */
        public Builder persistent(boolean persistent) {
            template.persistent(persistent);
            return this;
        }

        /** Compresses each body of more than this many bytes, unless its message chose for itself. Default none. */
        public Builder compression(Compression compression, int aboveBytes) {
            return set(problems.given("compression", compression), () -> {
                this.compression = compression;
                this.compressAbove = aboveBytes;
            });
        }

        /** Sends failed messages again. By default nothing is. RPC requests never are. */
        public Builder resend(Resend resend) {
            return set(
                    problems.given("resend", resend) && resend.isSensible(problems),
                    () -> resending = resend.resending());
        }

        /** The most publishes under way; default 10,000. Another waits for room, within its timeout. */
        public Builder maxUnconfirmed(int messages) {
            return set(problems.positive("maxUnconfirmed", messages), () -> maxUnconfirmed = messages);
        }

        /** The same bound in bytes of bodies and headers; default 16 MiB. The last message admitted may go past it. */
        public Builder maxUnconfirmedBytes(long bytes) {
            return set(problems.positive("maxUnconfirmedBytes", bytes), () -> maxUnconfirmedBytes = bytes);
        }

        /** How long {@code close()} waits for the publishes under way; default 5 s. Disconnecting may add a second. */
        public Builder closeTimeout(Duration timeout) {
            return set(problems.positive("closeTimeout", timeout), () -> closeTimeout = timeout);
        }

        /** Adds an interceptor for every publish. The first one added is the outermost. */
        public Builder interceptPublish(PublishInterceptor interceptor) {
            return set(problems.given("interceptPublish", interceptor), () -> publishInterceptors.add(interceptor));
        }

        /** Adds an interceptor for one route's publishes, in the same order as the others. */
        public Builder interceptPublish(Route<?> route, PublishInterceptor interceptor) {
            return set(
                    problems.given("interceptPublish", route) && problems.given("interceptPublish", interceptor),
                    () -> publishInterceptors.add((message, next) ->
                            message.isOn(route) ? interceptor.intercept(message, next) : next.apply(message)));
        }

        /** Adds an interceptor for every call. The first one added is the outermost. */
        public Builder interceptCall(CallInterceptor interceptor) {
            return set(problems.given("interceptCall", interceptor), () -> callInterceptors.add(interceptor));
        }

        /** Adds an interceptor for one RPC's calls, in the same order as the others. */
        public Builder interceptCall(Rpc<?, ?, ?> rpc, CallInterceptor interceptor) {
            return set(
                    problems.given("interceptCall", rpc) && problems.given("interceptCall", interceptor),
                    () -> callInterceptors.add((request, next) ->
                            request.isOn(rpc.requests()) ? interceptor.intercept(request, next) : next.apply(request)));
        }

        /**
         * Checks the contract and the options, connects, and sets up the topology. An Err lists the mistakes; a Defect
         * means a bad URI, or a broker that cannot be reached or refuses.
         */
        @CheckReturnValue
        public Result<Client, ContractError> connect() {
            return checked(topology -> Sendable.issues(template.build(), Limits.defaults()).stream()
                            .map(issue -> ContractError.Problem.of("defaults", issue.toString()))
                            .toList())
                    .flatMap(setup -> BrokerClient.connect(setup, settings(setup)));
        }

        private BrokerClient.Settings settings(ServiceSetup setup) {
            return new BrokerClient.Settings(
                    new PublishDefaults(
                            template.build(),
                            compression,
                            compressAbove,
                            setup.limits(),
                            new RouteConventions(setup.topology(), setup.migrations())),
                    resending,
                    new InterceptorChain<>(publishInterceptors.stream()
                            .<InterceptorChain.Step<Confirmed, ValidationError>>map(step -> step::intercept)
                            .toList()),
                    new InterceptorChain<>(callInterceptors.stream()
                            .<InterceptorChain.Step<Object, CallError<Object>>>map(step -> step::intercept)
                            .toList()),
                    maxUnconfirmed,
                    maxUnconfirmedBytes,
                    closeTimeout);
        }
    }
}
