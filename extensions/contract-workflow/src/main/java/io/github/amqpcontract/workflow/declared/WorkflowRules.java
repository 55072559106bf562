package io.github.amqpcontract.workflow.declared;

import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.workflow.declared.Clause.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What can be wrong with a workflow's declaration. */
public final class WorkflowRules {
    private WorkflowRules() {}

    public static List<String> problems(String name, Schema<?> schema, List<Clause> clauses, TransitionTable table) {
        List<String> problems = new ArrayList<>();
        StoredText.keyProblem(name).ifPresent(problem -> problems.add("its name " + problem + "."));
        if (Stream.concat(Stream.of(schema), schema.upgrades().values().stream())
                .anyMatch(version ->
                        version.format().isPresent() || !version.headerNames().isEmpty())) {
            problems.add("its states are stored as JSON alone, so they can have no other format and no @Header.");
        }
        clauses.stream()
                .filter(clause -> !clause.isComplete())
                .forEach(clause ->
                        problems.add(clause + " was given null. Declare each source above the workflow that uses it."));
        if (clauses.stream().noneMatch(clause -> clause.kind() == Kind.START)) {
            problems.add("nothing starts it. Call start().");
        }
        table.sources().forEach(source -> check(source, clauses, table, problems));
        table.states().forEach(state -> check(state, table, problems));
        return List.copyOf(problems);
    }

    private static void check(Source<?> source, List<Clause> clauses, TransitionTable table, List<String> problems) {
        long keys = table.all(Kind.KEY, source).count();
        if (keys != 1) {
            problems.add(source + (keys == 0 ? " has no key" : " has " + keys + " keys")
                    + ". Call key() once for it, to say which instance a message is for.");
        }
        if (clauses.stream().noneMatch(clause -> clause.kind() != Kind.KEY && source.equals(clause.source()))) {
            problems.add(source + " has a key and no transition. Give it one, or ignore() it.");
        }
        if (table.all(Kind.START, source).count() + (table.ignoresUnknown(source) ? 1 : 0) > 1) {
            problems.add(source + " has more than one start() or ignoreUnknown(). Keep one of them.");
        }
        if (source.queue().isStream()) {
            problems.add(source.queue() + " is a stream. One early message would hold up all instances, and a worker"
                    + " that reads it anew would repeat the steps that the inbox has forgotten. Use Queue.quorum().");
        } else if (source.queue().isPerInstance()) {
            problems.add(source.queue() + " misses messages while no worker runs, so instances would wait for them in"
                    + " vain. Use Queue.quorum().");
        } else if (source.queue().retry().maxRetries() == 0) {
            problems.add(
                    source.queue() + " has no retries, so a message that overtook another would be dead-lettered at"
                            + " once. Give the queue retry(Retry.ttlBackoff()).");
        }
    }

    private static void check(StateRules state, TransitionTable table, List<String> problems) {
        problems.addAll(state.clashes());
        if (state.onTimeout().isEmpty() && !state.isWithoutTimeout() && !table.takesOnlyLateMessages(state)) {
            problems.add("the state " + state.name() + " waits for "
                    + state.awaited().stream().map(Clause::nameOf).collect(Collectors.joining(" or "))
                    + " and has no onTimeout, so it would wait for ever for a message that does not come. Give it one, or"
                    + " say withoutTimeout(" + state.name() + ".class).");
        }
    }
}
