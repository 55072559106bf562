package io.github.amqpcontract.spring;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.context.SmartLifecycle;

/** Runs a new dispatcher each time that the context starts. The monitor guards starting and stopping. */
final class ManagedDispatcher implements SmartLifecycle, DispatcherHealth {
    private final Supplier<OutboxDispatcher.Builder> builder;
    private volatile Optional<OutboxDispatcher> current = Optional.empty();

    ManagedDispatcher(Supplier<OutboxDispatcher.Builder> builder) {
        this.builder = builder;
    }

    /** Early, so that it still runs while the web server and the worker finish their last transactions. */
    @Override
    public int getPhase() {
        return 0;
    }

    @Override
    public synchronized void start() {
        if (isRunning()) {
            return;
        }
        Result<OutboxDispatcher, ContractError> started = builder.get().start();
        if (started instanceof Result.Defect<?, ?> defect) {
            throw StartupFailure.ofDatabase("outbox dispatcher", defect.cause());
        }
        current = Optional.of(StartupFailure.unless(started, "outbox dispatcher"));
    }

    @Override
    public synchronized void stop() {
        current.ifPresent(OutboxDispatcher::close);
        current = Optional.empty();
    }

    @Override
    public boolean isRunning() {
        return current.isPresent();
    }

    @Override
    public Health health() {
        return current.map(OutboxDispatcher::health).orElseGet(() -> Health.of(Health.State.CLOSED, "not running"));
    }

    void wake() {
        current.ifPresent(OutboxDispatcher::wake);
    }
}
