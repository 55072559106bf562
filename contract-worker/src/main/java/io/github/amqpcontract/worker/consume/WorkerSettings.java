package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.client.topology.ServiceSetup;
import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.handle.WorkerValues;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a worker's builder was told about the worker as a whole. */
public record WorkerSettings(
        ServiceSetup setup,
        @Nullable Executor executor,
        List<Consumer<Settlement>> listeners,
        Duration drainTimeout,
        WorkerValues values) {}
