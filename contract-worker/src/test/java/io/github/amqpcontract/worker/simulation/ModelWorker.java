package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.consume.MemoryBudget;
import io.github.amqpcontract.worker.dispatch.ChannelEffects;
import io.github.amqpcontract.worker.dispatch.EngineEffects;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Decision;
import io.github.amqpcontract.worker.settle.PublishResult;
import io.github.amqpcontract.worker.simulation.ModelBroker.Handout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One worker process: the real engine and the real memory budget, in a shell whose every step the scheduler picks. */
final class ModelWorker implements EngineEffects<Handout> {
    interface Event {
        void apply(QueueEngine<Handout> engine, long now);
    }

    private static final class PlantedError extends Error {
        private static final long serialVersionUID = 1;
    }

    private final Simulation simulation;
    private final Scenario scenario;
    private final Scheduler scheduler;
    private final String name;
    private final QueueEngine<Handout> engine;
    private final MemoryBudget memory = new MemoryBudget(Scenario.MEMORY);
    private final ModelHandlers handlers;

    private final Map<Handout, ModelChannel> held = new HashMap<>();
    private final List<Handout> publishing = new ArrayList<>();
    private final List<ModelChannel> channels = new ArrayList<>();
    private Scheduler.Step timer;

    boolean paused;
    boolean draining;
    boolean cutOff;
    boolean killed;
    private boolean wasEverPaused;
    private boolean leftOneBehind;

    /** After this many more effects, one throws an Error. Negative for none. */
    int effectsBeforeError = -1;

    ModelWorker(Simulation simulation, String name) {
        this.simulation = simulation;
        this.scenario = simulation.scenario;
        this.scheduler = simulation.scheduler;
        this.name = name;
        this.engine = new QueueEngine<>(scenario.policy(), this, simulation.jitter::nextDouble);
        this.handlers = new ModelHandlers(simulation, this);
    }

    void tell(Event event) {
        if (killed) {
            return;
        }
        try {
            event.apply(engine, scheduler.now());
        } catch (PlantedError error) {
            scheduler.note("recovers from an Error:", this);
            channels.forEach(channel -> linkBreaks(channel.isTakingOne()));
            engine.recover("an Error", scheduler.now());
        }
    }

    void mayThrow() {
        if (effectsBeforeError >= 0 && effectsBeforeError-- == 0) {
            throw new PlantedError();
        }
    }

    void pause(boolean pause) {
        if (!draining) {
            paused = pause;
            wasEverPaused |= pause;
            tell((engine, now) -> engine.consume(!pause, now));
        }
    }

    void drain() {
        draining = true;
        simulation.orderMayBreak |= leftOneBehind;
        tell((engine, now) -> engine.consume(false, now));
    }

    void cutOff() {
        cutOff = true;
        tell(QueueEngine::cutOff);
    }

    void loseChannel(long brokerLag) {
        if (!channels.isEmpty()) {
            channels.get(channels.size() - 1).breakLink(brokerLag);
        }
    }

    void kill() {
        killed = true;
        simulation.orderMayBreak |= leftOneBehind;
        channels.forEach(channel -> channel.breakLink(0));
    }

    /** Another queue of the same process works on a large message for a while. */
    void competeForMemory(long bytes) {
        Runnable later = () -> scheduler.eventually("another queue frees memory in", this, () -> memory.release(bytes));
        if (memory.reserve(bytes, later)) {
            later.run();
        }
    }

    /** Only this process knows that one message went back alone, and only if it lives and has the queue to itself. */
    void channelEnds(ModelChannel channel) {
        if (channel.holdsOneOfTheReturned() && (scenario.workers() > 1 || simulation.hadHardFault())) {
            leftOneBehind = true;
            simulation.orderMayBreak |= killed || draining || scenario.workers() > 1;
        }
    }

    /** Two workers that start together may both take one message at first. The broker may then give one to a dead link. */
    void linkBreaks(boolean takingOne) {
        simulation.orderMayBreak |= takingOne && scenario.policy().prefetch() > 1 && scenario.workers() > 1;
    }

    boolean hasEnded() {
        return killed || (draining && engine.isStopped());
    }

    void delivered(ModelChannel channel, Handout handout) {
        if (!killed) {
            ModelBroker.Entry entry = handout.entry;
            int attempt = scenario.policy().settle().firstAttempt(entry.retries, entry.returns);
            held.put(handout, channel);
            handout.arrivedAt = scheduler.now();
            var delivery = new InFlightDelivery<>(
                    handout, handout.tag, attempt, entry.returns, entry.suspect, entry.message.plan.bytes());
            delivery.batchWith(scenario.policy().flow().batch());
            tell((engine, now) -> engine.delivered(channel, delivery, now));
        }
    }

    /** After each step. */
    void checkBounds() {
        if (killed) {
            return;
        }
        int prefetch = scenario.policy().prefetch();
        Violation.unless(held.size() <= (wasEverPaused ? 2 : 1) * prefetch, "the prefetch was exceeded", this);
        // Once the faults stop, handlers are quick, and only the rate limit and the breaker could hold a delivery this
        // long.
        long tooOld = scheduler.now() - scenario.policy().flow().ackTimeout().toNanos();
        for (Handout handout : held.keySet()) {
            Violation.unless(
                    handout.arrivedAt < simulation.faultsStoppedAt || handout.arrivedAt > tooOld,
                    "held into the ack timeout",
                    handout);
        }
        long bytes = 0;
        int large = 0;
        for (List<Handout> inMemory : List.of(handlers.workingOn(), publishing)) {
            for (Handout handout : inMemory) {
                bytes += handout.entry.message.plan.bytes();
                large += handout.entry.message.plan.bytes() > 0 ? 1 : 0;
            }
        }
        Violation.unless(bytes <= Scenario.MEMORY || large == 1, "the byte bound was exceeded", this);
    }

    /** Once nothing is left to happen. */
    void checkNothingIsLeft() {
        Violation.unless(hasEnded(), "the drain never ended", this);
        Violation.unless(killed || held.isEmpty(), "a delivery was never forgotten", this);
        Violation.unless(killed || memory.used() == 0, "memory was never released", this);
    }

    @Override
    public ChannelEffects openChannel(boolean repair) {
        mayThrow();
        channels.add(new ModelChannel(this, scheduler, simulation.broker));
        return channels.get(channels.size() - 1);
    }

    @Override
    public void startThread() {
        mayThrow();
        handlers.startThread();
    }

    @Override
    public void setTimer(long at) {
        mayThrow();
        scheduler.cancel(timer);
        timer = scheduler.at(at, "timer of", this, () -> tell(QueueEngine::timerFired));
    }

    @Override
    public boolean reserveMemory(long bytes) {
        mayThrow();
        return memory.reserve(
                bytes,
                () -> scheduler.soon(
                        "gets memory:", this, () -> tell((engine, now) -> engine.memoryReserved(bytes, now))));
    }

    @Override
    public void releaseMemory(long bytes) {
        memory.release(bytes);
    }

    @Override
    public void publish(InFlightDelivery<Handout> delivery) {
        mayThrow();
        Handout handout = delivery.message();
        ModelChannel channel = held.get(handout);
        Decision decision = delivery.decision();
        int attempt = delivery.attempt();
        boolean suspect = delivery.isSuspect();
        publishing.add(handout);
        scheduler.soon("publishes for", handout, () -> {
            PublishResult result = killed || !channel.isAlive() ? PublishResult.FAILED : simulation.nextPublishResult();
            // A copy whose confirm is lost has arrived all the same.
            if (result == PublishResult.CONFIRMED
                    || (result == PublishResult.FAILED && channel.isAlive() && simulation.jitter.nextBoolean())) {
                place(handout, decision, attempt, suspect);
            }
            if (result == PublishResult.IMPOSSIBLE && decision.action() != Decision.Action.RENEW) {
                handout.entry.message.givenUp = true;
                handout.safe |= scenario.queue().isStream();
            }
            scheduler.soon(result.name(), handout, () -> {
                handout.safe |= result == PublishResult.CONFIRMED;
                publishing.remove(handout);
                tell((engine, now) -> {
                    engine.published(delivery, result, "planted", now);
                    engine.caughtUp(now);
                });
            });
        });
    }

    private void place(Handout handout, Decision decision, int attempt, boolean suspect) {
        ModelMessage message = handout.entry.message;
        ModelBroker broker = simulation.broker;
        switch (decision.action()) {
            case RENEW -> {
                Violation.unless(!scenario.keepsOrder(), "a copy lost its place in the order", handout);
                broker.enqueue(new ModelBroker.Entry(message, attempt - 1, suspect));
            }
            case RETRY_AT_BACK -> broker.enqueue(new ModelBroker.Entry(message, attempt, false));
            case RETRY_AFTER_WAIT ->
                scheduler.at(
                        scheduler.now() + decision.delay().toNanos(),
                        "leaves its wait queue:",
                        message,
                        () -> broker.enqueue(new ModelBroker.Entry(message, attempt, false)));
            case DEAD_LETTER -> message.dead = true;
            default -> Violation.unless(message.handled, "replied before it was handled", handout);
        }
    }

    @Override
    public void saveOffset(InFlightDelivery<Handout> delivery) {
        mayThrow();
        ModelChannel channel = held.get(delivery.message());
        scheduler.eventually("saves the offset of", delivery.message(), () -> {
            // A channel may also die after the cursor has moved, and then the engine is answered all the same.
            if (channel.isAlive() || simulation.jitter.nextBoolean()) {
                tell((engine, now) -> engine.offsetSaved(delivery, now));
            }
        });
    }

    @Override
    public void unload(InFlightDelivery<Handout> delivery) {}

    @Override
    public void forget(InFlightDelivery<Handout> delivery, boolean handedBack) {
        Violation.unless(held.remove(delivery.message()) != null, "forgotten twice", delivery.message());
        publishing.remove(delivery.message());
        mayThrow();
    }

    @Override
    public Object identify(InFlightDelivery<Handout> delivery) {
        return delivery.message().entry;
    }

    @Override
    public void timedOut(InFlightDelivery<Handout> delivery, AttemptOutcome outcome) {}

    @Override
    public void failed(InFlightDelivery<Handout> delivery, AttemptOutcome.Failure failure) {
        ModelMessage message = delivery.message().entry.message;
        if (delivery.decision().givesUp()) {
            Violation.unless(
                    message.plan.behaviour() == ModelMessage.Behaviour.IS_REJECTED
                            || message.failedAttempts > scenario.queue().retry().maxRetries(),
                    "a healthy message was given up",
                    delivery.message());
            message.givenUp = true;
            delivery.message().safe |=
                    scenario.queue().isStream() && scenario.queue().dropsPoison();
        }
        mayThrow();
    }

    @Override
    public boolean settled(InFlightDelivery<Handout> delivery, Settlement.Action action) {
        mayThrow();
        if (scenario.listeners()) {
            scheduler.eventually(
                    "tells the listeners of",
                    delivery.message(),
                    () -> tell((engine, now) -> engine.reported(delivery, now)));
        }
        return scenario.listeners();
    }

    @Override
    public void nearsLimit(InFlightDelivery<Handout> delivery) {
        simulation.broker.warnedOfLimit = true;
    }

    @Override
    public void conditionChanged() {
        mayThrow();
    }

    @Override
    public String toString() {
        return name;
    }
}
