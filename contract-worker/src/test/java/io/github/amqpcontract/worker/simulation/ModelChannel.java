package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.worker.dispatch.ChannelEffects;
import io.github.amqpcontract.worker.settle.SettleCommand;
import java.time.Duration;

/** A channel between a model worker and the broker. Calls, acks and what the broker sends each keep their own order. */
final class ModelChannel implements ChannelEffects {
    private static final Duration BROKER_MAY_LAG = Duration.ofSeconds(20);

    private final ModelWorker worker;
    private final Scheduler scheduler;
    private final ModelQueue broker;
    private final ModelQueue.BrokerChannel far;
    private final Scheduler.Line calls;
    private final Scheduler.Line commands;
    private final Scheduler.Line inbound;

    private ModelQueue.Subscriber subscriber;
    private final int priority;
    private boolean broken;
    private boolean closing;

    ModelChannel(ModelWorker worker, Scheduler scheduler, ModelQueue broker, int priority) {
        this.priority = priority;
        this.worker = worker;
        this.scheduler = scheduler;
        this.broker = broker;
        this.calls = scheduler.new Line();
        this.commands = scheduler.new Line();
        this.inbound = scheduler.new Line();
        this.far = broker.openChannel(handout -> receive("delivered", handout, () -> worker.delivered(this, handout)));
        call("open", () -> {
            // A slow queue is reported to have none, which the shell tells from a true count by the time that it took.
            int consumers = worker.queueIsSlow() ? -1 : broker.consumers();
            answer("opened", (engine, now) -> engine.channelOpened(this, consumers, now));
        });
    }

    boolean isLost() {
        return broken;
    }

    boolean isAlive() {
        return !broken && !closing;
    }

    @Override
    public void consume() {
        worker.mayThrow();
        call("consume", () -> {
            commands.runAll();
            subscriber = far.consume(worker.prefetch(), priority);
            answer("subscribed", (engine, now) -> engine.subscribed(this, now));
        });
    }

    @Override
    public void countReady() {
        worker.mayThrow();
        call("count ready messages", () -> {
            commands.runAll();
            int ready = worker.queueIsSlow() ? 0 : broker.ready();
            answer("counted", (engine, now) -> engine.counted(this, ready, now));
        });
    }

    @Override
    public void cancel() {
        worker.mayThrow();
        call("await deliveries", () -> {
            commands.runAll();
            far.forwardAll();
        });
        call("cancel", () -> {
            far.cancel(subscriber);
            answer("cancelled", (engine, now) -> engine.cancelled(this, now));
        });
    }

    @Override
    public void send(SettleCommand command) {
        worker.mayThrow();
        Violation.unless(!closing, "settled on a channel that was closed", command);
        commands.add("the broker gets", command.getClass().getSimpleName(), () -> {
            if (!broken) {
                far.settle(command);
            }
        });
    }

    @Override
    public void close(boolean allSettled) {
        closing = true;
        calls.add("close", worker, () -> {
            if (!broken) {
                commands.runAll();
                worker.notes.flush();
                far.close();
            }
            inbound.add("closed", worker, this::reportClosed);
        });
    }

    /** The worker hears of it soon, and the broker after this long. */
    void breakLink(long brokerLag) {
        if (!broken) {
            broken = true;
            scheduler.soon("notices the lost channel:", worker, this::reportClosed);
            if (brokerLag > 0) {
                scheduler.at(scheduler.now() + brokerLag, "the broker drops the channel of", worker, far::close);
            }
        }
        if (brokerLag == 0) {
            far.close();
        }
    }

    private void reportClosed() {
        worker.tell((engine, now) -> engine.channelClosed(this, "closed", BROKER_MAY_LAG, now));
    }

    private void call(String what, Runnable atBroker) {
        calls.add(what, worker, () -> {
            if (isAlive()) {
                atBroker.run();
            }
        });
    }

    /** An answer follows what the broker sent before it, and reaches the engine on another thread. */
    private void answer(String what, ModelWorker.Event event) {
        receive("reads an answer:", worker, () -> scheduler.soon(what, worker, () -> worker.tell(event)));
    }

    private void receive(String what, Object about, Runnable atWorker) {
        inbound.add(what, about, () -> {
            if (!broken) {
                atWorker.run();
            }
        });
    }
}
