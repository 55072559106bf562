package io.github.amqpcontract.check;

import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.StateMachine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What can be wrong with a contract's workflows. */
final class StateMachineRules {
    private StateMachineRules() {}

    static Stream<Problem> problems(List<StateMachine> workflows, ContractParts parts, PartInternals internals) {
        Set<String> names = new HashSet<>();
        return parts.findings(workflows, workflow -> {
            List<String> problems = new ArrayList<>(workflow.problems());
            internals.problems(workflow.schema()).forEach(problem -> problems.add("its states: " + problem));
            if (!names.add(workflow.name())) {
                problems.add("another workflow is named \"" + workflow.name()
                        + "\" too, so they would share their instances. Give each a name of its own.");
            }
            return problems;
        });
    }
}
