package io.github.amqpcontract.check;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.routing.Router;
import io.github.amqpcontract.routing.SealedCases;
import io.github.amqpcontract.routing.SourceMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A contract that has no mistakes, with what the check worked out about it. Immutable. */
public final class CheckedContract {
    private final ContractParts parts;
    private final PartInternals internals;
    private final boolean typeScript;
    private final SourceMatcher matcher;
    private final Router router;
    private final DeadLetterRules deadLetters;
    private final Map<Source<?>, SealedCases> cases = new HashMap<>();

    private CheckedContract(
            ContractParts parts, PartInternals internals, boolean typeScript, SourceMatcher matcher, Router router) {
        this.parts = parts;
        this.internals = internals;
        this.typeScript = typeScript;
        this.matcher = matcher;
        this.router = router;
        this.deadLetters = new DeadLetterRules(parts, router);
        matcher.routesBySource(router)
                .forEach((source, routes) ->
                        SealedCases.of(source, routes).ifPresent(found -> cases.put(source, found)));
    }

    /** Collects the parts and runs every rule. An Err lists all the mistakes. */
    public static Result<CheckedContract, ContractError> of(
            Consumer<ContractParts> declarations, boolean typeScript, PartInternals internals) {
        return Result.<ContractParts, ContractError>ok(new ContractParts(internals))
                .flatMap(parts -> {
                    declarations.accept(parts);
                    parts.complete();
                    List<Problem> problems = new ArrayList<>(parts.problems());
                    problems.addAll(DeclarationRules.problems(parts, internals));
                    FlowRules.problems(parts, internals).forEach(problems::add);
                    StateMachineRules.problems(parts.workflows(), parts, internals)
                            .forEach(problems::add);
                    ReplacementRules.problems(parts, internals).forEach(problems::add);
                    Router router = new Router(parts.exchanges(), parts.queues(), parts.bindings(), parts.routes());
                    SourceMatcher matcher = new SourceMatcher(parts.sources(), parts.bindings(), router);
                    problems.addAll(RoutingRules.problems(parts, router, matcher));
                    return problems.isEmpty()
                            ? Result.ok(new CheckedContract(parts, internals, typeScript, matcher, router))
                            : Result.err(ContractError.of(problems));
                });
    }

    public ContractParts parts() {
        return parts;
    }

    public boolean typeScript() {
        return typeScript;
    }

    public SourceMatcher matcher() {
        return matcher;
    }

    public Optional<SealedCases> cases(Source<?> source) {
        return Optional.ofNullable(cases.get(source));
    }

    public List<Queue> deadLetterQueues(Queue queue) {
        return deadLetters.holdsFailures(queue) ? router.deadLetterQueues(queue) : List.of();
    }

    /** See {@link Router#bindingsForCopies}. The TypeScript library declares none. */
    public Stream<Binding> bindingsForCopies() {
        return typeScript
                ? Stream.empty()
                : parts.queues().stream().filter(deadLetters::holdsFailures).flatMap(router::bindingsForCopies);
    }

    public List<Problem> warnings() {
        return Stream.of(
                        LossWarnings.of(parts, router, typeScript),
                        deadLetters.warnings(typeScript),
                        MessageWarnings.of(parts, internals),
                        VersionWarnings.of(parts))
                .flatMap(Function.identity())
                .toList();
    }

    public boolean allowsUnrouted(Route<?> route) {
        return route.allowsUnrouted() || reachesOnlyInstances(route);
    }

    private boolean reachesOnlyInstances(Route<?> route) {
        if (!(route instanceof Event<?> event) || event.hasExternalConsumers()) {
            return false;
        }
        List<Router.Arrival> arrivals = router.arrivals(event.exchange(), Router.shape(event));
        return !arrivals.isEmpty()
                && arrivals.stream().allMatch(arrival -> arrival.queue().isPerInstance());
    }
}
