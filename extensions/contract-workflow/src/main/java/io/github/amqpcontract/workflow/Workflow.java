package io.github.amqpcontract.workflow;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.StateMachine;
import io.github.amqpcontract.jdbc.sql.SqlSession;
import io.github.amqpcontract.jdbc.sql.StoredText;
import io.github.amqpcontract.workflow.declared.Clause;
import io.github.amqpcontract.workflow.declared.Clause.Kind;
import io.github.amqpcontract.workflow.declared.StateDiagram;
import io.github.amqpcontract.workflow.declared.StateRules;
import io.github.amqpcontract.workflow.declared.TransitionTable;
import io.github.amqpcontract.workflow.declared.WorkflowRules;
import io.vavr.Lazy;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A flow of many steps, as states and the transitions between them. Each transition is a pure function: it may run more
 * than once, and only the {@link Step} that commits has an effect. A {@link WorkflowRunner} runs it.
 *
 * <p>Where a method takes a state's class, a sealed interface stands for each of its cases, and the more specific
 * declaration wins. Declaring never throws: {@link #check()} reports the mistakes, and so does a contract whose class has
 * the workflow in a static field. Immutable and thread-safe.
 *
 * @param <S> its states, a sealed interface of records
 */
public final class Workflow<S> implements StateMachine {
    private final String name;
    private final Schema<S> schema;
    private final List<Clause> clauses;
    private final Lazy<TransitionTable> table;

    private Workflow(String name, Schema<S> schema, List<Clause> clauses) {
        this.name = name;
        this.schema = schema;
        this.clauses = clauses;
        this.table = Lazy.of(() -> new TransitionTable(schema.type(), clauses));
    }

    /** Instances are stored under the name, of 1 to 255 characters, so it must never change. */
    public static <S> Workflow<S> of(String name, Class<S> states) {
        return of(name, Schema.of(states));
    }

    /** As {@link #of(String, Class)}, for states that have Jackson modules, or a version and upgrades. */
    @SuppressWarnings("NullAway") // a null type is reported by the check
    public static <S> Workflow<S> of(String name, Schema<S> states) {
        return new Workflow<>(Objects.toString(name, ""), states == null ? Schema.<S>of(null) : states, List.of());
    }

    /** Says which instance a source's message is for. The key is kept as text, of 1 to 255 characters. */
    public <T> Workflow<S> key(Source<T> source, Function<? super T, ?> key) {
        return with(Kind.KEY, null, source, ofMessage(key));
    }

    /** Makes an instance of a message whose key has none. */
    public <T> Workflow<S> start(Source<T> source, Function<? super T, ? extends Step<? extends S>> transition) {
        return with(Kind.START, null, source, ofMessage(transition));
    }

    /** What a message does to an instance in this state, also if the instance has ended in it. */
    @SuppressWarnings("unchecked") // it only ever gets this state and this source's payloads
    public <X extends S, T> Workflow<S> on(
            Class<X> state,
            Source<T> source,
            BiFunction<? super X, ? super T, ? extends Step<? extends S>> transition) {
        return with(
                Kind.ON,
                state,
                source,
                transition == null ? null : (current, message) -> transition.apply((X) current, (T) message));
    }

    /** What happens when the {@linkplain Step#timeout timeout} of an instance in this state has passed. */
    @SuppressWarnings("unchecked") // it only ever gets this state
    public <X extends S> Workflow<S> onTimeout(
            Class<X> state, Function<? super X, ? extends Step<? extends S>> transition) {
        return with(
                Kind.ON_TIMEOUT,
                state,
                null,
                transition == null ? null : (current, none) -> transition.apply((X) current));
    }

    /** Lets a state have transitions and no {@link #onTimeout}, as when it waits for a person. */
    public Workflow<S> withoutTimeout(Class<? extends S> state) {
        return with(Kind.WITHOUT_TIMEOUT, state, null, null);
    }

    /** Acks a source's messages for an instance in this state, and changes nothing. */
    public Workflow<S> ignore(Class<? extends S> state, Source<?> source) {
        return with(Kind.IGNORE, state, source, null);
    }

    /** Acks a source's messages whose key has no instance. One that has only overtaken its start is then dropped too. */
    public Workflow<S> ignoreUnknown(Source<?> source) {
        return with(Kind.IGNORE_UNKNOWN, null, source, null);
    }

    /** Checks everything that needs no broker and no database. An Err lists every problem. */
    @CheckReturnValue
    public Result<Workflow<S>, ContractError> check() {
        return Contract.of(this).check().map(topology -> this);
    }

    /** Runs the start for this message, as for a test. An Err says that there is none, and a bad step is a Defect. */
    @CheckReturnValue
    public <T> Result<Step<S>, String> step(Source<T> source, T message) {
        return run(table().start(source), null, message, () -> source + " does not start " + this);
    }

    /** As {@link #step(Source, Object)}, for an instance in this state. */
    @CheckReturnValue
    public <T> Result<Step<S>, String> step(S state, Source<T> source, T message) {
        return run(
                table().rulesOf(state).flatMap(rules -> rules.on(source)),
                state,
                message,
                () -> "the state " + nameOf(state) + " has no transition for " + source);
    }

    /** As {@link #step(Source, Object)}, for the timeout of an instance in this state. */
    @CheckReturnValue
    public Result<Step<S>, String> stepOnTimeout(S state) {
        return run(
                table().rulesOf(state).flatMap(StateRules::onTimeout),
                state,
                null,
                () -> "the state " + nameOf(state) + " has no onTimeout");
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema<S> schema() {
        return schema;
    }

    /** The sources whose messages it takes. */
    public List<Source<?>> sources() {
        return table().sources();
    }

    /** The simple names of its states' classes, by which instances are listed. */
    public List<String> states() {
        return table().states().stream().map(StateRules::name).toList();
    }

    @Override
    public List<String> problems() {
        return WorkflowRules.problems(name, schema, clauses, table());
    }

    /** It has no arrows between states, because only running a transition shows where it leads. */
    @Override
    public String diagram() {
        return StateDiagram.of(name, table());
    }

    @Override
    public String toString() {
        return "workflow \"" + StoredText.line(name) + "\"";
    }

    TransitionTable table() {
        return table.get();
    }

    private Workflow<S> with(
            Kind kind, @Nullable Class<?> state, @Nullable Source<?> source, Clause.@Nullable Body body) {
        return new Workflow<>(
                name,
                schema,
                Stream.concat(clauses.stream(), Stream.of(new Clause(kind, state, source, body)))
                        .toList());
    }

    @SuppressWarnings("unchecked") // it only ever gets its source's payloads
    private static <T> Clause.@Nullable Body ofMessage(@Nullable Function<? super T, ?> function) {
        return function == null ? null : (none, message) -> function.apply((T) message);
    }

    @SuppressWarnings(
            "unchecked") // the signatures let a transition give nothing else, and a step only hands its state out
    private Result<Step<S>, String> run(
            Optional<Clause> transition, @Nullable Object state, @Nullable Object message, Supplier<String> missing) {
        if (transition.isEmpty()) {
            return Result.err(missing.get());
        }
        return Result.<String>ok()
                .map(none -> (Step<S>) transition.get().apply(state, message))
                .flatMap(step -> mistakeIn(step)
                        .<Result<Step<S>, String>>map(mistake -> Result.defect(
                                new IllegalStateException(transition.get() + " of " + this + " " + mistake)))
                        .orElseGet(() -> Result.ok(step)));
    }

    private Optional<String> mistakeIn(@Nullable Step<S> step) {
        if (step == null || step.wasGivenNull()) {
            return Optional.of("returned null, or a step that was given null.");
        }
        String state = nameOf(step.state());
        Optional<StateRules> rules = table().rulesOf(step.state());
        if (!step.isEnd() && rules.filter(found -> !found.isFinal()).isEmpty()) {
            return Optional.of("leads to " + state + ", which has no transition, so the instance would wait for ever."
                    + " Use Step.end(), or give that state a transition.");
        }
        Duration timeout = step.timeout().orElse(null);
        if (timeout == null) {
            return Optional.empty();
        }
        if (step.isEnd() || rules.flatMap(StateRules::onTimeout).isEmpty()) {
            return Optional.of(
                    "sets a timeout, but " + (step.isEnd() ? "ends the instance." : state + " has no onTimeout."));
        }
        return timeout.isNegative() || timeout.compareTo(SqlSession.LONGEST) > 0
                ? Optional.of("sets a timeout of " + timeout + ". It must be from zero to 100 years.")
                : Optional.empty();
    }

    private static String nameOf(@Nullable Object state) {
        return state == null ? "null" : state.getClass().getSimpleName();
    }
}
