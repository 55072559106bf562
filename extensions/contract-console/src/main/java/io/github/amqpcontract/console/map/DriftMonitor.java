package io.github.amqpcontract.console.map;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.console.message.FailureText;
import io.github.amqpcontract.tools.Drift;
import io.github.amqpcontract.tools.ManagementApi;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares the broker with the contract while a page is open, at most twice a minute.
 *
 * <p>A comparison runs on a thread of its own, so that no request waits for it. The state is guarded by the monitor.
 */
public final class DriftMonitor implements AutoCloseable {
    public record DriftView(boolean checked, @Nullable String problem, List<DriftRow> findings) {}

    record DriftRow(String kind, String resource, String name, String description, String remedy) {}

    private static final Duration PERIOD = Duration.ofSeconds(30);

    private final Contract contract;
    private final @Nullable ManagementApi management;
    private DriftView latest = new DriftView(false, null, List.of());
    private long dueAtNanos = System.nanoTime();
    private @Nullable Thread running;

    public DriftMonitor(Contract contract, @Nullable ManagementApi management) {
        this.contract = contract;
        this.management = management;
    }

    /** The latest comparison, or null if there is no management API to ask. */
    public synchronized @Nullable DriftView view() {
        ManagementApi api = management;
        if (api == null) {
            return null;
        }
        if ((running == null || !running.isAlive()) && System.nanoTime() - dueAtNanos >= 0) {
            dueAtNanos = System.nanoTime() + PERIOD.toNanos();
            running = new Thread(() -> publish(api.drift(contract)), "amqp-contract-console-drift");
            running.setDaemon(true);
            running.start();
        }
        return latest;
    }

    private synchronized void publish(Result<List<Drift>, ContractError> result) {
        List<Drift> found = result.isOk() ? result.getOrThrow() : List.of();
        latest = new DriftView(
                true,
                FailureText.of(result),
                found.stream()
                        .map(drift -> new DriftRow(
                                drift.kind(), drift.resource(), drift.name(), drift.description(), drift.remedy()))
                        .toList());
    }

    @Override
    public synchronized void close() {
        if (running != null) {
            running.interrupt();
        }
    }
}
