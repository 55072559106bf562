package io.github.amqpcontract.worker.dispatch;

import java.time.Duration;

/**
 * Holds back a consumer that has just become the active one, while the one before it still has earlier messages. The broker
 * does not wait for those after a cancel. But a quorum queue counts a cancelled consumer until they are settled, and it counts
 * no standby. So any consumer in that count that is not ours is one to wait for.
 */
final class TakeoverCheck {
    private static final Duration POLL = Duration.ofMillis(100);

    private enum Stage {
        CLEAR,
        AWAITS_FIRST_DELIVERY,
        UNCOUNTED,
        /** Not yet worth reporting, since one count may still hold our own last consumer, whose ack is on its way. */
        COUNTED_ONCE,
        WAITING
    }

    private final EngineTimer timer;
    private Stage stage = Stage.CLEAR;
    private long countAt;

    TakeoverCheck(EngineTimer timer) {
        this.timer = timer;
    }

    void consumerBegins() {
        stage = holdsBack() ? stage : Stage.AWAITS_FIRST_DELIVERY;
    }

    void delivered() {
        stage = stage == Stage.AWAITS_FIRST_DELIVERY ? Stage.UNCOUNTED : stage;
    }

    boolean isTimeToCount(long now) {
        return holdsBack() && timer.hasReached(countAt, now);
    }

    /** We hold a delivery, so a count of 0 cannot be true. The broker gives it for a queue that is slow or has no leader. */
    void counted(int consumers, int ours, long now) {
        boolean alone = consumers > 0 && consumers <= ours;
        Stage heldBack = stage == Stage.UNCOUNTED ? Stage.COUNTED_ONCE : Stage.WAITING;
        stage = alone ? Stage.CLEAR : heldBack;
        countAt = alone ? now : EngineTimer.after(now, POLL);
    }

    boolean holdsBack() {
        return stage != Stage.CLEAR && stage != Stage.AWAITS_FIRST_DELIVERY;
    }

    boolean isWaiting() {
        return stage == Stage.WAITING;
    }
}
