package io.github.amqpcontract.tools.generate;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Format;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.tools.types.PayloadType;
import io.github.amqpcontract.tools.types.PayloadTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the contract's own check on a plan, so that nothing is written that would fail it. Stand-ins take the place of the types. */
final class PlanCheck {
    private final ContractPlan plan;
    private final PayloadTypes types;
    private final List<PayloadType> distinct = new ArrayList<>();

    private PlanCheck(ContractPlan plan, PayloadTypes types) {
        this.plan = plan;
        this.types = types;
    }

    static List<Problem> problems(ContractPlan plan, PayloadTypes types) {
        PlanCheck check = new PlanCheck(plan, types);
        Part[] parts = Stream.<Stream<? extends Part>>of(
                        plan.exchanges.values().stream(),
                        plan.queues.values().stream(),
                        plan.bindings.stream().map(binding -> binding.toBinding(plan::exchange, plan::queue)),
                        plan.routes.stream().flatMap(check::parts))
                .flatMap(each -> each)
                .toArray(Part[]::new);
        Contract contract = Contract.of(parts);
        return (plan.typeScript ? contract.compatibleWithTypeScript() : contract)
                        .check()
                        .match(
                                topology -> List.<Problem>of(),
                                ContractError::problems,
                                cause -> List.of(Problem.of("its check", cause.toString())))
                        .stream()
                        .map(problem -> Problem.of(
                                "#/channels",
                                "make a contract that fails its check. "
                                        + problem.toString()
                                                .replaceFirst(
                                                        "whose payload is [^.]* and not [^.]*",
                                                        "whose payload is another")))
                        .toList();
    }

    private Stream<Part> parts(RoutePlan route) {
        // Bytes can receive any event, as a sealed type can receive its cases.
        Schema<?> schema = route.family ? Schema.bytes() : standIn(route);
        if (route.kind != RoutePlan.Kind.EVENT) {
            Queue queue = plan.queue(route.queue);
            return Stream.of(
                    route.kind == RoutePlan.Kind.RPC
                            ? Rpc.of(queue, schema, Schema.bytes())
                            : Command.of(queue, schema));
        }
        Event<?> event = Event.of(
                        plan.exchange(route.exchange),
                        route.family ? RoutingKeys.sample(route.pattern()) : route.key,
                        schema)
                .externalConsumers();
        return Stream.concat(
                Stream.of(event),
                route.subscribers.stream()
                        .map(subscriber -> event.consumedBy(plan.queue(subscriber.queue()), subscriber.pattern())));
    }

    private Schema<?> standIn(RoutePlan route) {
        PayloadType first = distinct.stream()
                .filter(known -> types.areOneType(known, route.payload))
                .findFirst()
                .orElse(route.payload);
        if (!distinct.contains(first)) {
            distinct.add(first);
        }
        Format<String> format = Format.of(
                String.class,
                "payload/" + (distinct.indexOf(first) + 1),
                (text, limits) -> new byte[0],
                (message, limits) -> "");
        for (String word : RoutingKeys.words(route.key).toList()) {
            Optional<String> component = RoutingKeys.parameter(word);
            format = component.isPresent() ? format.keyPart(component.get(), text -> text) : format;
        }
        return Schema.from(format);
    }
}
