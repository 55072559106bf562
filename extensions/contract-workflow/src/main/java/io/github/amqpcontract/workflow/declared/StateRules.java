package io.github.amqpcontract.workflow.declared;

import io.github.amqpcontract.Source;
import io.github.amqpcontract.workflow.declared.Clause.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one state does with each source's messages and with its timeout. Immutable. */
public final class StateRules {
    private final Class<?> type;
    private final Map<Source<?>, Clause> bySource = new LinkedHashMap<>();
    private final Optional<Clause> timeout;
    private final List<String> clashes = new ArrayList<>();

    StateRules(Class<?> type, List<Clause> all) {
        this.type = type;
        List<Clause> own = all.stream().filter(clause -> clause.covers(type)).toList();
        own.stream()
                .filter(clause -> clause.source() != null)
                .collect(Collectors.groupingBy(Clause::source, LinkedHashMap::new, Collectors.toList()))
                .forEach((source, rivals) -> mostSpecific(rivals).ifPresent(clause -> bySource.put(source, clause)));
        this.timeout = mostSpecific(
                own.stream().filter(clause -> clause.source() == null).toList());
    }

    public String name() {
        return type.getSimpleName();
    }

    public Optional<Clause> on(@Nullable Source<?> source) {
        return Optional.ofNullable(bySource.get(source)).filter(clause -> clause.kind() == Kind.ON);
    }

    public boolean ignores(Source<?> source) {
        return bySource.containsKey(source) && on(source).isEmpty();
    }

    public Optional<Clause> onTimeout() {
        return timeout.filter(clause -> clause.kind() == Kind.ON_TIMEOUT);
    }

    /** Whether nothing leads out of it. */
    public boolean isFinal() {
        return onTimeout().isEmpty() && bySource.values().stream().noneMatch(clause -> clause.kind() == Kind.ON);
    }

    /** Whether it was declared to have no timeout. */
    public boolean isWithoutTimeout() {
        return timeout.isPresent() && onTimeout().isEmpty();
    }

    Class<?> type() {
        return type;
    }

    /** The sources that it has a transition for. */
    List<Source<?>> awaited() {
        return bySource.keySet().stream()
                .filter(source -> on(source).isPresent())
                .toList();
    }

    List<String> clashes() {
        return clashes;
    }

    private Optional<Clause> mostSpecific(List<Clause> rivals) {
        List<Clause> best = rivals.stream()
                .filter(one -> rivals.stream().allMatch(other -> other.covers(Objects.requireNonNull(one.state()))))
                .toList();
        if (best.size() != 1 && !rivals.isEmpty()) {
            clashes.add("the state " + name() + " has " + (best.isEmpty() ? rivals : best) + ". Keep one of them.");
        }
        return (best.isEmpty() ? rivals : best).stream().findFirst();
    }
}
