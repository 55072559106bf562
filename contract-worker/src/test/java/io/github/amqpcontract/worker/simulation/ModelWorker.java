package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.worker.Settlement;
import io.github.amqpcontract.worker.consume.ThreadRoster;
import io.github.amqpcontract.worker.dispatch.ChannelEffects;
import io.github.amqpcontract.worker.dispatch.EngineEffects;
import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.inspect.StallDiagnosis;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.Decision;
import io.github.amqpcontract.worker.settle.FailureKind;
import io.github.amqpcontract.worker.settle.PublishResult;
import io.github.amqpcontract.worker.simulation.ModelQueue.Handout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One worker process: the real engine, in a shell whose every step the scheduler picks. */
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
    private final ModelHandlers handlers;
    final ThreadRoster roster = new ThreadRoster();

    private final Map<Handout, ModelChannel> held = new HashMap<>();
    private final List<ModelChannel> channels = new ArrayList<>();
    private final int[] priorities;

    /** The crash notes that are on their way to the broker. */
    final ModelNotes notes;

    /** There is room for one large message, which another queue may have. */
    private Object inRoom;

    private boolean awaitsRoom;
    private boolean awaitsLook;
    private Scheduler.Step timer;

    boolean paused;
    boolean draining;
    boolean cutOff;
    boolean killed;
    private boolean wasEverPaused;

    /** After this many more effects, one throws an Error. Negative for none. */
    int effectsBeforeError = -1;

    ModelWorker(Simulation simulation, String name) {
        this.simulation = simulation;
        this.scenario = simulation.scenario;
        this.scheduler = simulation.scheduler;
        this.name = name;
        this.engine = new QueueEngine<>(scenario.policy(), this, simulation.jitter::nextDouble);
        this.priorities = simulation
                .jitter
                .ints(scenario.partitions(), 0, scenario.partitions() > 1 ? 1_000 : 1)
                .toArray();
        this.notes = new ModelNotes(simulation, this);
        this.handlers = new ModelHandlers(simulation, this);
    }

    void tell(Event event) {
        if (killed) {
            return;
        }
        try {
            event.apply(engine, scheduler.now());
            startThreadIfWanted();
        } catch (PlantedError error) {
            scheduler.note("recovers from an Error:", this);
            handlers.flow.forgetFailures();
            roster.recount();
            engine.recover("an Error", scheduler.now());
            startThreadIfWanted();
        }
        keepLooking();
    }

    /** The worker looks at its condition each second. A look tells the engine nothing, so it hides no forgotten timer. */
    private void keepLooking() {
        if (!awaitsLook && !killed && (!held.isEmpty() || !engine.isSteady())) {
            awaitsLook = true;
            scheduler.at(scheduler.now() + Duration.ofSeconds(1).toNanos(), "looks at", this, () -> {
                awaitsLook = false;
                keepLooking();
            });
        }
    }

    private void startThreadIfWanted() {
        if (roster.shouldStart(engine, scheduler.now())) {
            mayThrow();
            handlers.startThread();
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
        tell(QueueEngine::drain);
    }

    void cutOff() {
        cutOff = true;
        tell(QueueEngine::cutOff);
    }

    void loseChannel(long brokerLag) {
        List.copyOf(channels).forEach(channel -> channel.breakLink(brokerLag));
    }

    void kill() {
        killed = true;
        loseChannel(0);
    }

    /** Another queue of the same process works on a large message for a while. */
    void competeForRoom() {
        if (inRoom == null) {
            inRoom = this;
            scheduler.eventually("another queue frees memory in", this, this::freeRoom);
        }
    }

    private void freeRoom() {
        inRoom = null;
        if (awaitsRoom) {
            awaitsRoom = false;
            scheduler.soon("gets memory:", this, () -> tell(QueueEngine::roomMade));
        }
    }

    int prefetch() {
        return scenario.policy().prefetch();
    }

    boolean queueIsSlow() {
        return simulation.hasFaults() && simulation.jitter.nextInt(8) == 0;
    }

    boolean looksWell() {
        return !paused
                && !draining
                && !killed
                && new StallDiagnosis<>(engine.snapshot(scheduler.now()), roster.refusal(), true).condition() == null;
    }

    ModelChannel channelOf(Handout handout) {
        return held.get(handout);
    }

    boolean hasEnded() {
        return killed || (draining && engine.isStopped());
    }

    void delivered(ModelChannel channel, Handout handout) {
        if (!killed) {
            ModelQueue.Entry entry = handout.entry;
            int attempt = scenario.policy().settle().firstAttempt(entry.retries, entry.returns);
            held.put(handout, channel);
            handout.arrivedAt = scheduler.now();
            int returns = scenario.queue().isStream()
                    ? 0
                    : simulation.queues.get(0).isQuorum() ? entry.returns : Math.min(1, entry.returns);
            var delivery = new InFlightDelivery<>(handout, handout.tag, attempt, returns, entry.suspect);
            delivery.batchWith(scenario.policy().flow().batch());
            tell((engine, now) -> engine.delivered(channel, delivery, now));
        }
    }

    /** After each step. */
    void checkBounds() {
        if (killed) {
            return;
        }
        int prefetch = prefetch() * scenario.partitions();
        Violation.unless(
                held.size() <= (wasEverPaused && !scenario.keepsOrder() ? 2 : 1) * prefetch,
                "the prefetch was exceeded",
                this);
        // Once the faults stop, handlers are quick, and only the rate limit and the breaker could hold a delivery this
        // long.
        long tooOld = scheduler.now() - scenario.policy().flow().ackTimeout().toNanos();
        for (Handout handout : held.keySet()) {
            Violation.unless(
                    handout.arrivedAt < simulation.faultsStoppedAt
                            || (scenario.hasOldLimit() && scenario.policy().keyed())
                            || handout.arrivedAt > tooOld,
                    "held into the ack timeout",
                    handout);
        }
        for (Handout handout : handlers.workingOn()) {
            Violation.unless(
                    !handout.entry.message.plan.large() || inRoom == handout, "worked on with no room", handout);
        }
    }

    /** Once nothing is left to happen. */
    void checkNothingIsLeft() {
        Violation.unless(hasEnded(), "the drain never ended", this);
        Violation.unless(killed || held.isEmpty(), "a delivery was never forgotten", this);
        Violation.unless(killed || inRoom == null, "memory was never released", this);
    }

    @Override
    public ChannelEffects openChannel(int partition, boolean repair) {
        mayThrow();
        channels.add(new ModelChannel(this, scheduler, simulation.queues.get(partition), priorities[partition]));
        return channels.get(channels.size() - 1);
    }

    @Override
    public void setTimer(long at) {
        mayThrow();
        scheduler.cancel(timer);
        timer = scheduler.at(at, "timer of", this, () -> tell(QueueEngine::timerFired));
    }

    @Override
    public boolean makeRoom(InFlightDelivery<Handout> delivery, boolean first) {
        mayThrow();
        Handout handout = delivery.message();
        if (!handout.entry.message.plan.large() || inRoom == handout) {
            return true;
        }
        awaitsRoom |= first && inRoom != null;
        inRoom = inRoom == null ? handout : inRoom;
        return inRoom == handout;
    }

    @Override
    public void publish(InFlightDelivery<Handout> delivery) {
        mayThrow();
        Handout handout = delivery.message();
        ModelChannel channel = held.get(handout);
        Decision decision = delivery.decision();
        int attempt = delivery.attempt();
        boolean suspect = delivery.caution() != Caution.NONE;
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
                tell((engine, now) -> {
                    engine.published(delivery, result, "planted", now);
                    engine.caughtUp(now);
                });
            });
        });
    }

    private void place(Handout handout, Decision decision, int attempt, boolean suspect) {
        ModelMessage message = handout.entry.message;
        ModelQueue broker = simulation.queueOf(message);
        switch (decision.action()) {
            case RENEW -> {
                Violation.unless(!scenario.keepsOrder(), "a copy lost its place in the order", handout);
                broker.enqueue(new ModelQueue.Entry(message, attempt - 1, suspect));
            }
            case RETRY_AT_BACK -> broker.enqueue(new ModelQueue.Entry(message, attempt, false));
            case RETRY_AFTER_WAIT ->
                scheduler.at(
                        scheduler.now() + decision.delay().toNanos(),
                        "leaves its wait queue:",
                        message,
                        () -> broker.enqueue(new ModelQueue.Entry(message, attempt, false)));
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
    public void unload(InFlightDelivery<Handout> delivery) {
        if (inRoom == delivery.message()) {
            freeRoom();
        }
    }

    @Override
    public void forget(InFlightDelivery<Handout> delivery, boolean handedBack) {
        Violation.unless(held.remove(delivery.message()) != null, "forgotten twice", delivery.message());
        mayThrow();
    }

    @Override
    public String identify(InFlightDelivery<Handout> delivery) {
        return delivery.message().entry.message.toString();
    }

    @Override
    public void readNotes() {
        mayThrow();
        notes.read();
    }

    @Override
    public void writeNote(List<InFlightDelivery<Handout>> deliveries) {
        notes.write(deliveries, InFlightDelivery::tally, () -> {});
    }

    @Override
    public void timedOut(InFlightDelivery<Handout> delivery, AttemptOutcome outcome) {}

    @Override
    public void failed(InFlightDelivery<Handout> delivery, AttemptOutcome.Failure failure) {
        ModelMessage message = delivery.message().entry.message;
        if (delivery.decision().givesUp()) {
            if (failure.kind() != FailureKind.CRASHED) {
                Violation.unless(delivery.message().ranAlone, "given up for what its batch did", delivery.message());
                Violation.unless(
                        message.plan.behaviour() == ModelMessage.Behaviour.IS_REJECTED
                                || message.failedAttempts
                                        > scenario.queue().retry().maxRetries()
                                || scheduler.now() >= Duration.ofHours(1).toNanos(),
                        "a healthy message was given up",
                        delivery.message());
            }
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
    public void conditionChanged() {
        mayThrow();
    }

    @Override
    public String toString() {
        return name;
    }
}
