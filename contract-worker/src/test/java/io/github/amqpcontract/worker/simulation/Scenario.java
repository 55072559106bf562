package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import io.github.amqpcontract.worker.settle.DeliveryLimit;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * What one seed fixes before the schedule begins: the queue, the workers' options, the messages and the kinds of fault.
 *
 * @param keepsNotes whether the workers may keep crash notes
 * @param outage whether every handler fails until the faults stop
 */
record Scenario(
        long seed,
        ConsumePolicy policy,
        boolean singleActive,
        boolean keepsNotes,
        boolean outage,
        int workers,
        boolean timeouts,
        boolean sharedExecutor,
        boolean listeners,
        List<ModelMessage.Plan> messages,
        Disturbance disturbance,
        int steps) {

    private static final List<ModelMessage.Behaviour> UNUSUAL = List.copyOf(EnumSet.complementOf(EnumSet.of(
            ModelMessage.Behaviour.SUCCEEDS,
            ModelMessage.Behaviour.KILLS_WORKER,
            ModelMessage.Behaviour.KILLS_WHEN_READ)));

    private static final Set<ModelMessage.Behaviour> WAITING = EnumSet.of(
            ModelMessage.Behaviour.IS_POSTPONED,
            ModelMessage.Behaviour.ASKS_TO_WAIT,
            ModelMessage.Behaviour.ALWAYS_FAILS,
            ModelMessage.Behaviour.RUNS_SHORT);

    /** What is done to the workers most often. Each scenario also has a few {@link #HARD_FAULTS}. */
    enum Disturbance {
        MIXED,
        /** Hardly anything, so that time passes and deliveries wait for long. */
        CALM,
        PAUSES,
        RESTARTS,
        /** Restarts whose drain runs out at once. */
        CUT_OFFS
    }

    /** Lost channels, refused copies and Errors may each cost a message one return that the worker cannot prevent. */
    static final int HARD_FAULTS = 4;

    static Scenario of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int type = random.nextInt(10);
        boolean stream = type == 0;
        boolean quorum = type > 1;
        boolean keyed = !stream && random.nextBoolean();
        int partitions = keyed && quorum && random.nextBoolean() ? 2 << random.nextInt(2) : 1;
        boolean singleActive = partitions > 1 || (!stream && random.nextInt(keyed ? 2 : 5) == 0);
        Queue queue = stream ? Queue.stream("q") : quorum ? Queue.quorum("q") : Queue.classic("q");
        queue = partitions > 1 ? queue.partitions(partitions) : singleActive ? queue.singleActiveConsumer() : queue;
        queue = random.nextInt(6) == 0 ? queue.dropPoison() : queue.deadLetterQueue();
        queue = queue.retry(
                switch (random.nextInt(4)) {
                    case 0 -> Retry.none();
                    case 1 -> Retry.immediateRequeue().maxRetries(2);
                    default -> Retry.ttlBackoff().maxRetries(2);
                });
        DeliveryLimit limit = quorum
                ? new DeliveryLimit(random.nextBoolean() ? BrokerQueues.EARLIER_LIMIT : BrokerQueues.BACKSTOP)
                : DeliveryLimit.NONE;
        FlowPolicy flow = flow(new SplittableRandom(seed ^ 0x5DEECE66DL), stream);
        ConsumePolicy policy = new ConsumePolicy(
                new SettlePolicy(queue, limit, false),
                keyed,
                (int) Math.min(1 + random.nextInt(12), flow.usefulPrefetch(partitions, keyed || stream)),
                stream ? 1 : 1 + random.nextInt(4),
                1 + random.nextInt(3),
                flow);

        // Without notes, only a quorum queue's count can stop a message that kills its worker.
        boolean keepsNotes = !quorum || random.nextInt(4) > 0;
        int killers = stream || random.nextInt(4) > 0 ? 0 : 1 + random.nextInt(2);
        boolean plain = random.nextInt(3) == 0;
        List<ModelMessage.Plan> messages = new ArrayList<>();
        int keys = 1 + random.nextInt(3 * partitions);
        for (int id = 0, count = 3 + random.nextInt(10 + partitions); id < count; id++) {
            int kind = random.nextInt(16);
            ModelMessage.Behaviour behaviour =
                    kind < UNUSUAL.size() && !plain ? UNUSUAL.get(kind) : ModelMessage.Behaviour.SUCCEEDS;
            if (killers > 0 && random.nextInt(3) == 0) {
                killers--;
                behaviour = kind < 4 ? ModelMessage.Behaviour.KILLS_WHEN_READ : ModelMessage.Behaviour.KILLS_WORKER;
            }
            messages.add(
                    new ModelMessage.Plan(id, stream ? 0 : random.nextInt(keys), behaviour, random.nextInt(3) == 0));
        }
        Disturbance disturbance = List.of(Disturbance.values()).get(random.nextInt(Disturbance.values().length));
        return new Scenario(
                seed,
                policy,
                singleActive,
                keepsNotes,
                flow.breaker() != null && random.nextBoolean(),
                stream || (keyed && !singleActive) ? 1 : 1 + random.nextInt(2),
                random.nextInt(4) == 0,
                random.nextInt(4) == 0,
                random.nextInt(4) == 0,
                messages,
                disturbance,
                disturbance == Disturbance.MIXED ? 50 + random.nextInt(250) : 100 + random.nextInt(900));
    }

    /** Half of the scenarios have batches, a rate limit or a breaker, and most an ack timeout that they can run into. */
    private static FlowPolicy flow(SplittableRandom random, boolean stream) {
        Duration ackTimeout = List.of(Duration.ofSeconds(20), Duration.ofMinutes(2), FlowPolicy.NONE.ackTimeout())
                .get(random.nextInt(3));
        if (random.nextBoolean()) {
            return new FlowPolicy(null, null, null, ackTimeout);
        }
        return new FlowPolicy(
                !stream && random.nextBoolean()
                        ? new FlowPolicy.Batch(2 + random.nextInt(6), Duration.ofMillis(random.nextInt(2_000)))
                        : null,
                random.nextInt(3) == 0
                        ? new FlowPolicy.Rate(
                                1 + random.nextInt(4),
                                Duration.ofSeconds(1 + random.nextInt(random.nextBoolean() ? 3 : 100)))
                        : null,
                random.nextInt(3) == 0
                        ? new FlowPolicy.Breaker(
                                1 + random.nextInt(3),
                                Duration.ofSeconds(1 + random.nextInt(random.nextBoolean() ? 3 : 100)))
                        : null,
                ackTimeout);
    }

    Queue queue() {
        return policy.settle().queue();
    }

    /** Whether the broker picks the next active consumer as RabbitMQ 4 does, and not by how long it has waited. */
    boolean ranksStandbys() {
        return seed % 3 != 0 && queue().type().equals("quorum");
    }

    int partitions() {
        return policy.consumed().size();
    }

    boolean hasOldLimit() {
        return policy.settle().limit().returns() == BrokerQueues.EARLIER_LIMIT;
    }

    /**
     * Whether an ordered message may go back again and again before any worker can finish it. The docs name this as what only
     * a high limit and crash notes together cure. Ordinary restarts and pauses, and messages that kill, are not part of it.
     */
    boolean mayStarveOrderedMessages() {
        FlowPolicy flow = policy.flow();
        return (policy.keyed() || singleActive)
                && (disturbance == Disturbance.CUT_OFFS
                        || disturbance == Disturbance.MIXED
                        || flow.watchesHandlers()
                        || flow.ackTimeout().compareTo(FlowPolicy.NONE.ackTimeout()) < 0
                        || timeouts
                        || messages.stream().anyMatch(plan -> WAITING.contains(plan.behaviour())));
    }

    boolean keepsOrder() {
        return policy.keyed() || queue().isStream();
    }
}
