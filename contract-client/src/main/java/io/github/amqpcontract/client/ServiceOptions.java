package io.github.amqpcontract.client;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.client.watch.Watch;
import io.github.amqpcontract.wire.Sendable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings that the client's and the worker's builders have in common. Not for extending.
 *
 * @param <B> the builder
 */
public abstract class ServiceOptions<B extends ServiceOptions<B>> extends ConnectionOptions<B> {
    private final Contract contract;
    private final List<Consumer<Health>> healthListeners = new ArrayList<>();
    private @Nullable Connections shared;
    private @Nullable List<Route<?>> published;
    private TopologyMode mode = TopologyMode.DECLARE;
    private Duration publishTimeout = Duration.ofSeconds(30);
    private Limits limits = Limits.defaults();

    /**
     * For the library's own builders.
     *
     * @hidden
     */
    protected ServiceOptions(Contract contract) {
        this.contract = problems.require(contract != null, "builder", "its contract is null. Give it one.")
                ? contract
                : Contract.of();
    }

    /** Uses shared connections. Their settings then count, and of this builder's only {@code connectTimeout}. */
    public final B connections(Connections connections) {
        return set(problems.given("connections", connections), () -> shared = connections);
    }

    /** Default {@link TopologyMode#DECLARE}. */
    public final B topology(TopologyMode mode) {
        return set(problems.given("topology", mode), () -> this.mode = mode);
    }

    /**
     * How long a publish may take from the call, whatever the socket does; default 30 s. A worker gives each try at
     * placing a retry, a dead letter or a reply this long.
     */
    public final B publishTimeout(Duration timeout) {
        return set(problems.positive("publishTimeout", timeout), () -> publishTimeout = timeout);
    }

    /** The largest and deepest message to send or accept. Default {@link Limits#defaults()}. */
    public final B limits(Limits limits) {
        return set(problems.given("limits", limits), () -> this.limits = limits);
    }

    /** Adds a listener for each change of state, the first {@code RUNNING} included. It runs on a background thread. */
    public final B onHealth(Consumer<Health> listener) {
        return set(problems.given("onHealth", listener), () -> healthListeners.add(listener));
    }

    /** Behind the client builder's {@code publishes}. */
    final B published(Route<?>[] routes) {
        boolean given = routes != null && !Arrays.asList(routes).contains(null);
        return set(
                problems.require(given, "publishes", "was given null. Name routes of the contract, or none."),
                () -> published = List.of(routes));
    }

    /**
     * Checks the contract, these settings and the builder's own, before any socket is opened.
     *
     * @hidden
     */
    protected final Result<ServiceSetup, ContractError> checked(Function<Topology, List<Problem>> ownProblems) {
        Connections connections = shared == null ? new Connections(this) : shared;
        List<Problem> all = new ArrayList<>(problems.list());
        all.addAll(connections.problems);
        Sendable.limitsProblem(limits).ifPresent(problem -> all.add(Problem.of("limits", problem)));
        return contract.check()
                .mapErr(error -> {
                    all.addAll(0, error.problems());
                    return ContractError.of(all);
                })
                .flatMap(topology -> {
                    all.addAll(ownProblems.apply(topology));
                    return all.isEmpty() ? setup(topology, connections) : Result.err(ContractError.of(all));
                });
    }

    private Result<ServiceSetup, ContractError> setup(Topology topology, Connections connections) {
        ServiceSetup.Options options = new ServiceSetup.Options(
                mode, published, connectTimeout, publishTimeout, limits, List.copyOf(healthListeners));
        return connections.pair.match(
                pair -> {
                    Watch watch = pair.publishing().watch();
                    if (watch != null) {
                        watch.starting(this, topology);
                    }
                    return Result.ok(
                            new ServiceSetup(contract, topology, pair.publishing(), pair.consuming(), options));
                },
                badUri -> Result.defect(new IllegalArgumentException(badUri)),
                Result::defect);
    }
}
