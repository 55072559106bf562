package io.github.amqpcontract.spring;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.workflow.Workflow;
import io.github.amqpcontract.workflow.WorkflowRunner;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.springframework.context.SmartLifecycle;

/** The runners of the {@link Workflow} beans, which fire timeouts while the context runs. Thread-safe. */
final class ManagedWorkflows implements SmartLifecycle, HealthParts {
    private final Map<String, WorkflowRunner<?>> byName = new LinkedHashMap<>();
    private final boolean firesTimeouts;
    private volatile boolean running;

    /** An application whose worker is turned off takes no steps, and so fires no timeouts. */
    ManagedWorkflows(
            List<Workflow<?>> workflows,
            Function<Workflow<?>, WorkflowRunner.Builder<?>> builder,
            boolean firesTimeouts) {
        this.firesTimeouts = firesTimeouts;
        for (Workflow<?> workflow : workflows) {
            WorkflowRunner<?> runner =
                    StartupFailure.unless(builder.apply(workflow).build(), workflow.toString());
            if (byName.put(workflow.name(), runner) != null) {
                throw new StartupFailure(
                        "Two beans are the " + workflow + ", so they would share their instances.",
                        "Give each workflow a name of its own.");
            }
        }
    }

    Collection<WorkflowRunner<?>> runners() {
        return byName.values();
    }

    /** The factory method of each runner's bean. */
    WorkflowRunner<?> runnerOf(Workflow<?> workflow) {
        return Objects.requireNonNull(byName.get(workflow.name()));
    }

    /** Just after the dispatcher, so that it stops before that does. */
    @Override
    public int getPhase() {
        return 1;
    }

    @Override
    public void start() {
        if (firesTimeouts) {
            runners().forEach(ManagedWorkflows::start);
        }
        running = true;
    }

    private static void start(WorkflowRunner<?> runner) {
        Result<?, ContractError> started = runner.start();
        if (started instanceof Result.Defect<?, ?> defect) {
            throw StartupFailure.ofDatabase(runner.workflow().toString(), defect.cause());
        }
        var unused = StartupFailure.unless(started, runner.workflow().toString());
    }

    @Override
    public void stop() {
        running = false;
        runners().forEach(WorkflowRunner::close);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void report(BiConsumer<String, Health> to) {
        if (firesTimeouts) {
            byName.forEach((name, runner) -> to.accept("workflow " + name, runner.health()));
        }
    }
}
