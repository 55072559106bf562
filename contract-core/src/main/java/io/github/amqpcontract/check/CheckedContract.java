package io.github.amqpcontract.check;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.routing.Router;
import io.github.amqpcontract.routing.SourceMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A contract that has no mistakes, with what the check worked out about it. */
public record CheckedContract(ContractParts parts, Router router, SourceMatcher matcher, boolean typeScript) {
    /** Collects the parts and runs every rule. An Err lists all the mistakes. */
    public static Result<CheckedContract, ContractError> of(
            Consumer<ContractParts> declarations, boolean typeScript, PartInternals internals) {
        return Result.<ContractParts, ContractError>ok(new ContractParts(internals))
                .flatMap(parts -> {
                    declarations.accept(parts);
                    parts.complete();
                    Router router = new Router(parts.routes(), parts.bindings());
                    SourceMatcher matcher = new SourceMatcher(parts.sources(), parts.bindings());
                    List<Problem> problems = new ArrayList<>(parts.problems());
                    problems.addAll(DeclarationRules.problems(parts, internals));
                    problems.addAll(RoutingRules.problems(parts, router, matcher));
                    return problems.isEmpty()
                            ? Result.ok(new CheckedContract(parts, router, matcher, typeScript))
                            : Result.err(ContractError.of(problems));
                });
    }

    public List<Problem> warnings() {
        return Stream.concat(LossWarnings.of(parts, router, typeScript), VersionWarnings.of(parts))
                .toList();
    }
}
