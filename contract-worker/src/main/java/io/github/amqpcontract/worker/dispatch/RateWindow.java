package io.github.amqpcontract.worker.dispatch;

import java.util.ArrayDeque;

/**
 * The starts that count against a rate limit. One counts from when its task is given out, and its period runs from when
 * its handler really begins, since decoding may take a while.
 */
final class RateWindow {
    private final FlowPolicy.Rate rate;

    /** When each of the latest starts stops counting, earliest first. */
    private final ArrayDeque<Long> expiries = new ArrayDeque<>();

    private int aboutToBegin;

    RateWindow(FlowPolicy.Rate rate) {
        this.rate = rate;
    }

    /** The earliest time of another start. It is unknown while that depends on one that is about to begin. */
    long opensAt() {
        if (aboutToBegin + expiries.size() < rate.starts()) {
            return 0;
        }
        return expiries.isEmpty() ? Times.NEVER : expiries.element();
    }

    void reserve(long now) {
        while (!expiries.isEmpty() && expiries.element() <= now) {
            expiries.remove();
        }
        aboutToBegin++;
    }

    void cancel() {
        aboutToBegin--;
    }

    void begun(long now) {
        expiries.add(Times.after(now, rate.period()));
        if (aboutToBegin + expiries.size() > rate.starts()) {
            expiries.remove();
        }
    }
}
