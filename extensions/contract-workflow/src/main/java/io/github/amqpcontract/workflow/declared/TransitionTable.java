package io.github.amqpcontract.workflow.declared;

import io.github.amqpcontract.Source;
import io.github.amqpcontract.workflow.declared.Clause.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workflow's clauses, by state and by source. It leaves out those that were given a null. Immutable. */
public final class TransitionTable {
    private final List<Clause> clauses;
    private final List<StateRules> states;

    public TransitionTable(@Nullable Class<?> type, List<Clause> declared) {
        this.clauses = declared.stream().filter(Clause::isComplete).toList();
        this.states = Stream.ofNullable(type)
                .flatMap(TransitionTable::cases)
                .distinct()
                // The compiler lists a sealed type's cases in no fixed order.
                .sorted(Comparator.comparing(Class::getSimpleName))
                .map(state -> new StateRules(state, clauses))
                .toList();
    }

    public List<StateRules> states() {
        return states;
    }

    public Optional<StateRules> rulesOf(@Nullable Object state) {
        for (StateRules rules : states) {
            if (rules.type().isInstance(state)) {
                return Optional.of(rules);
            }
        }
        return Optional.empty();
    }

    public List<Source<?>> sources() {
        return clauses.stream()
                .<Source<?>>map(Clause::source)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    public Optional<Clause> key(Source<?> source) {
        return all(Kind.KEY, source).findFirst();
    }

    public Optional<Clause> start(@Nullable Source<?> source) {
        return all(Kind.START, source).findFirst();
    }

    public boolean ignoresUnknown(Source<?> source) {
        return all(Kind.IGNORE_UNKNOWN, source).findAny().isPresent();
    }

    /**
     * Whether this state only takes messages that another state may have given up on. It is then taken for one in which
     * instances end, since the declaration does not show which steps are {@code Step.end}.
     */
    boolean takesOnlyLateMessages(StateRules state) {
        return state.onTimeout().isEmpty()
                && !state.isWithoutTimeout()
                && state.awaited().stream()
                        .allMatch(source -> states.stream()
                                .anyMatch(other -> other.onTimeout().isPresent()
                                        && other.on(source).isPresent()));
    }

    Stream<Clause> all(Kind kind, @Nullable Source<?> source) {
        return clauses.stream().filter(clause -> clause.kind() == kind && Objects.equals(clause.source(), source));
    }

    private static Stream<Class<?>> cases(Class<?> type) {
        return type.isSealed() && !type.isEnum()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(TransitionTable::cases)
                : Stream.of(type);
    }
}
