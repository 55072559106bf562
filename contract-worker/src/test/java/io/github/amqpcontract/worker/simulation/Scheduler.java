package io.github.amqpcontract.worker.simulation;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The fake clock, and all the steps that could happen next. A choice, which is any number, picks one. */
final class Scheduler {
    /** How a step relates to time. */
    enum Pace {
        /** Time does not pass while it waits, as with a frame on a healthy network. */
        PROMPT,
        /** Time may pass first, as with a handler. */
        SLOW
    }

    static final class Step {
        final String what;
        final Object about;
        final Runnable action;
        Pace pace = Pace.PROMPT;
        long at;

        Step(String what, Object about, Runnable action) {
            this.what = what;
            this.about = about;
            this.action = action;
        }
    }

    /** Steps that happen in the order in which they were added. */
    final class Line {
        private final ArrayDeque<Step> steps = new ArrayDeque<>();

        void add(String what, Object about, Runnable action) {
            steps.add(new Step(what, about, action));
            if (steps.size() == 1) {
                offerHead();
            }
        }

        private void offerHead() {
            Step head = steps.element();
            soon(head.what, head.about, () -> {
                if (steps.peek() == head) {
                    runHead();
                    if (!steps.isEmpty()) {
                        offerHead();
                    }
                }
            });
        }

        private void runHead() {
            steps.element().action.run();
            steps.remove();
        }

        void runAll() {
            while (!steps.isEmpty()) {
                runHead();
            }
        }
    }

    private final List<Step> enabled = new ArrayList<>();
    private final List<Step> timed = new ArrayList<>();
    private final List<String> trace;
    private int prompt;
    private long now;

    /** {@code trace} is null unless the steps are to be written down. */
    Scheduler(List<String> trace) {
        this.trace = trace;
    }

    long now() {
        return now;
    }

    void soon(String what, Object about, Runnable action) {
        enabled.add(new Step(what, about, action));
        prompt++;
    }

    void eventually(String what, Object about, Runnable action) {
        Step step = new Step(what, about, action);
        step.pace = Pace.SLOW;
        enabled.add(step);
    }

    @CanIgnoreReturnValue
    Step at(long time, String what, Object about, Runnable action) {
        Step step = new Step(what, about, action);
        step.at = time;
        timed.add(step);
        return step;
    }

    void cancel(Step step) {
        timed.remove(step);
    }

    void note(String what, Object about) {
        if (trace != null) {
            trace.add(String.format(Locale.ROOT, "%8d ms  %s %s", now / 1_000_000, what, about));
        }
    }

    /**
     * False if nothing is left to happen.
     *
     * @param slowHandlers whether time may pass while a slow step waits
     */
    @CanIgnoreReturnValue
    boolean step(int choice, boolean slowHandlers) {
        boolean timeMayPass = !timed.isEmpty() && (enabled.isEmpty() || (slowHandlers && prompt == 0));
        int options = enabled.size() + (timeMayPass ? 1 : 0);
        if (options == 0) {
            return false;
        }
        Step step;
        if (choice % options < enabled.size()) {
            step = enabled.remove(choice % options);
            prompt -= step.pace == Pace.PROMPT ? 1 : 0;
        } else {
            step = timed.get(0);
            for (Step other : timed) {
                step = other.at < step.at ? other : step;
            }
            timed.remove(step);
            now = Math.max(now, step.at);
        }
        note(step.what, step.about);
        step.action.run();
        return true;
    }
}
