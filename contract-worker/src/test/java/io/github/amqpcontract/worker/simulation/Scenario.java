package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import io.github.amqpcontract.worker.settle.DeliveryLimit;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;

/** What one seed fixes before the schedule begins: the queue, the workers' options, the messages and the kinds of fault. */
record Scenario(
        long seed,
        ConsumePolicy policy,
        boolean singleActive,
        int workers,
        boolean timeouts,
        boolean sharedExecutor,
        boolean listeners,
        List<ModelMessage.Plan> messages,
        Disturbance disturbance,
        int steps) {

    static final int LIMIT = 20;
    static final long MEMORY = 100;

    private static final List<ModelMessage.Behaviour> UNUSUAL = List.copyOf(
            EnumSet.complementOf(EnumSet.of(ModelMessage.Behaviour.SUCCEEDS, ModelMessage.Behaviour.KILLS_WORKER)));

    /** What is done to the workers most often. Each scenario also has a few {@link #HARD_FAULTS}. */
    enum Disturbance {
        MIXED,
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
        boolean singleActive = !stream && random.nextInt(keyed ? 2 : 5) == 0;

        Queue queue = stream ? Queue.stream("q") : quorum ? Queue.quorum("q") : Queue.classic("q");
        queue = singleActive ? queue.singleActiveConsumer() : queue;
        queue = random.nextInt(6) == 0 ? queue.dropPoison() : queue.deadLetterQueue();
        queue = queue.retry(
                switch (random.nextInt(4)) {
                    case 0 -> Retry.none();
                    case 1 -> Retry.immediateRequeue().maxRetries(2);
                    default -> Retry.ttlBackoff().maxRetries(2);
                });
        DeliveryLimit limit = quorum ? new DeliveryLimit(LIMIT, true) : DeliveryLimit.NONE;
        FlowPolicy flow = flow(new SplittableRandom(seed ^ 0x5DEECE66DL), stream);
        ConsumePolicy policy = new ConsumePolicy(
                new SettlePolicy(queue, limit, false),
                keyed,
                (int) Math.min(1 + random.nextInt(12), flow.usefulPrefetch(1, keyed || stream)),
                stream ? 1 : 1 + random.nextInt(4),
                1 + random.nextInt(3),
                flow,
                false);
        List<ModelMessage.Plan> messages = new ArrayList<>();
        int keys = 1 + random.nextInt(3);
        // Only a delivery limit can stop a message that kills its worker.
        int killer = quorum && random.nextInt(8) == 0 ? random.nextInt(4) : -1;
        for (int id = 0, count = 3 + random.nextInt(10); id < count; id++) {
            int kind = random.nextInt(16);
            ModelMessage.Behaviour behaviour = id == killer
                    ? ModelMessage.Behaviour.KILLS_WORKER
                    : kind < UNUSUAL.size() ? UNUSUAL.get(kind) : ModelMessage.Behaviour.SUCCEEDS;
            long bytes = random.nextInt(3) == 0 ? 10 + random.nextInt(120) : 0;
            messages.add(new ModelMessage.Plan(id, stream ? 0 : random.nextInt(keys), behaviour, bytes));
        }
        Disturbance disturbance = List.of(Disturbance.values()).get(random.nextInt(4));
        return new Scenario(
                seed,
                policy,
                singleActive,
                stream || (keyed && !singleActive) ? 1 : 1 + random.nextInt(2),
                random.nextInt(4) == 0,
                random.nextInt(4) == 0,
                random.nextInt(4) == 0,
                messages,
                disturbance,
                disturbance == Disturbance.MIXED ? 50 + random.nextInt(250) : 100 + random.nextInt(900));
    }

    /** Half of the scenarios have batches, a rate limit or a breaker, and some of those an ack timeout that they run into. */
    private static FlowPolicy flow(SplittableRandom random, boolean stream) {
        if (random.nextBoolean()) {
            return FlowPolicy.NONE;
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
                random.nextInt(3) == 0 ? Duration.ofMinutes(2) : FlowPolicy.NONE.ackTimeout());
    }

    Queue queue() {
        return policy.settle().queue();
    }

    /** Whether the broker picks the next active consumer as RabbitMQ 4 does, and not by how long it has waited. */
    boolean ranksStandbys() {
        return seed % 3 != 0 && queue().type().equals("quorum");
    }

    boolean hasKiller() {
        return messages.stream().anyMatch(plan -> plan.behaviour() == ModelMessage.Behaviour.KILLS_WORKER);
    }

    boolean keepsOrder() {
        return policy.keyed() || queue().isStream();
    }
}
