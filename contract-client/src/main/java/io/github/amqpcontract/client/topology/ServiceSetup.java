package io.github.amqpcontract.client.topology;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.OpenConnection;
import io.github.amqpcontract.client.connection.ReconnectingConnection;
import io.github.amqpcontract.client.connection.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** The checked settings that clients and workers have in common, and the steps that both start with. */
public record ServiceSetup(
        Contract contract,
        Topology topology,
        TopologyMode mode,
        ReconnectingConnection publishing,
        ReconnectingConnection consuming,
        Duration connectTimeout,
        Duration publishTimeout,
        Limits limits,
        List<Consumer<Health>> healthListeners) {

    /** Declares or verifies the topology at the start, and fails on any refusal. */
    public void establish(OpenConnection session, Deadline deadline) throws IOException {
        List<String> refusals = within(deadline, () -> new TopologyDeclarer(session, contract, topology).run(mode));
        if (!refusals.isEmpty()) {
            throw new IOException(String.join("\n", refusals));
        }
    }

    /** As {@link #establish(OpenConnection, Deadline)}, for a worker that handles these sources. */
    public void establish(OpenConnection session, Deadline deadline, List<Source<?>> handled) throws IOException {
        establish(session, deadline);
    }

    /** Declares again whatever the broker may have lost. A refusal is logged: the rest should go on working. */
    public void repair(OpenConnection session) {
        if (mode != TopologyMode.DECLARE) {
            return;
        }
        try {
            new TopologyDeclarer(session, contract, topology)
                    .run(mode)
                    .forEach(refusal ->
                            LoggerFactory.getLogger(ServiceSetup.class).warn("Cannot declare again: {}", refusal));
        } catch (IOException | RuntimeException broken) {
            session.kill();
        }
    }

    /** Runs calls to the broker, which heed neither a deadline nor an interrupt, on a thread that we can leave. */
    @CanIgnoreReturnValue
    public static <V> V within(Deadline deadline, Callable<V> calls) throws IOException {
        FutureTask<V> task = new FutureTask<>(calls);
        Threads.BACKGROUND.execute(task);
        try {
            return task.get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failed) {
            throw new IOException(FailureCauses.describe(failed), failed.getCause());
        } catch (TimeoutException late) {
            throw new IOException("The broker did not answer in time", late);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the broker");
        }
    }
}
