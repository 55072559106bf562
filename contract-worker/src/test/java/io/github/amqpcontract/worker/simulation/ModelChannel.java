package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.worker.dispatch.ChannelEffects;
import io.github.amqpcontract.worker.settle.SettleCommand;
import java.time.Duration;

/** A channel between a model worker and the broker. Calls, acks and what the broker sends each keep their own order. */
final class ModelChannel implements ChannelEffects {
    private static final Duration BROKER_MAY_LAG = Duration.ofSeconds(20);

    private final ModelWorker worker;
    private final Scheduler scheduler;
    private final ModelBroker broker;
    private final ModelBroker.BrokerChannel far;
    private final Scheduler.Line calls;
    private final Scheduler.Line commands;
    private final Scheduler.Line inbound;

    private ModelBroker.Subscriber subscriber;
    private int counts;
    private boolean broken;
    private boolean closing;

    ModelChannel(ModelWorker worker, Scheduler scheduler, ModelBroker broker) {
        this.worker = worker;
        this.scheduler = scheduler;
        this.broker = broker;
        this.calls = scheduler.new Line();
        this.commands = scheduler.new Line();
        this.inbound = scheduler.new Line();
        this.far = broker.openChannel(handout -> receive("delivered", handout, () -> worker.delivered(this, handout)));
        call("open", () -> {
            int ready = broker.ready();
            int consumers = broker.consumers();
            answer("opened", (engine, now) -> engine.channelOpened(this, ready, consumers, now));
        });
    }

    boolean holdsOneOfTheReturned() {
        return far.holdsOneOfTheReturned();
    }

    boolean isTakingOne() {
        return subscriber != null && subscriber.window == 1;
    }

    boolean isAlive() {
        return !broken && !closing;
    }

    @Override
    public void consume(int window) {
        worker.mayThrow();
        call(window == 1 ? "consume one" : "consume", () -> {
            commands.runAll();
            subscriber = far.consume(window, 0);
            if (broker.isQuorum() && window == 1) {
                far.forwardAll();
            }
            answer("subscribed", (engine, now) -> engine.subscribed(this, now));
        });
    }

    @Override
    public void replaceActiveConsumer(int window) {
        worker.mayThrow();
        ModelBroker.Subscriber[] wider = new ModelBroker.Subscriber[1];
        call("consume as a standby", () -> {
            commands.runAll();
            wider[0] = far.consume(window, 1);
        });
        call("make way for the wider consumer", () -> {
            far.replace(subscriber, wider[0]);
            subscriber = wider[0];
            answer("subscribed", (engine, now) -> engine.subscribed(this, now));
        });
    }

    @Override
    public void countConsumers() {
        worker.mayThrow();
        call("count consumers", () -> {
            // A slow queue is reported to have none.
            int consumers = ++counts % 3 == 0 ? 0 : broker.consumers();
            answer("counted", (engine, now) -> engine.counted(this, consumers, now));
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
                worker.channelEnds(this);
                if (worker.cutOff) {
                    far.countCutOff();
                }
                far.close();
                inbound.add("closed", worker, this::reportClosed);
            }
        });
    }

    /** The worker hears of it soon, and the broker after this long. */
    void breakLink(long brokerLag) {
        if (!broken) {
            broken = true;
            worker.linkBreaks(isTakingOne());
            worker.channelEnds(this);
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
