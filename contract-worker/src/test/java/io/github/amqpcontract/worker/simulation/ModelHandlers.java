package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.consume.ThreadRoster;
import io.github.amqpcontract.worker.dispatch.HandlerTask;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.FailureKind;
import io.github.amqpcontract.worker.simulation.ModelQueue.Handout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** A model worker's threads, and the handlers that they run. It checks concurrency and order as each task begins. */
final class ModelHandlers {
    private static final int MOST_CRASHES = 200;
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final HandlerError ERROR = ((Result.Err<Void, HandlerError>) Handler.retry("planted")).error();
    private static final AttemptOutcome RETRY = AttemptOutcome.failed(FailureKind.RETRYABLE, ERROR);
    private static final AttemptOutcome REJECT = AttemptOutcome.failed(FailureKind.REJECTED, ERROR);
    private static final AttemptOutcome POSTPONE = AttemptOutcome.failed(FailureKind.POSTPONED, ERROR);
    private static final AttemptOutcome CRASHED = AttemptOutcome.failed(FailureKind.CRASHED, ERROR);
    private static final AttemptOutcome RETRY_LATER = new AttemptOutcome(
            new AttemptOutcome.Failure(FailureKind.RETRYABLE, ERROR, false, Duration.ofSeconds(40)), null);
    private static final AttemptOutcome REPLY =
            new AttemptOutcome(null, Encoded.builder("", "").build());
    private static final AttemptOutcome OUT_OF_MEMORY =
            new AttemptOutcome(new AttemptOutcome.Failure(FailureKind.DEFECT, ERROR, true), null);

    private final Simulation simulation;
    private final Scenario scenario;
    private final ModelWorker worker;

    /** What its threads work on, but for those that were interrupted. */
    private final List<Handout> workingOn = new ArrayList<>();

    private final List<Handout> handling = new ArrayList<>();
    /** When each running task was given out. */
    private final Map<HandlerTask<Handout>, Long> tasks = new HashMap<>();

    final FlowChecks flow;
    private long aloneEndedAt = -1;

    ModelHandlers(Simulation simulation, ModelWorker worker) {
        this.simulation = simulation;
        this.scenario = simulation.scenario;
        this.worker = worker;
        this.flow = new FlowChecks(scenario.policy().flow());
    }

    List<Handout> workingOn() {
        return workingOn;
    }

    void startThread() {
        simulation.scheduler.soon("a thread starts in", worker, () -> {
            if (simulation.refusesThread()) {
                worker.tell((engine, now) -> worker.roster.refused("planted", now));
                long retry = simulation.scheduler.now() + ThreadRoster.REFUSAL_DELAY.toNanos();
                simulation.scheduler.at(retry, "asks again for a thread in", worker, () -> worker.tell((e, now) -> {}));
            } else {
                worker.roster.started();
                askForWork();
            }
        });
    }

    private void askForWork() {
        AtomicReference<HandlerTask<Handout>> given = new AtomicReference<>();
        worker.tell((engine, now) -> given.set(worker.roster.take(engine, () -> interrupted(given.get()), now)));
        HandlerTask<Handout> task = given.get();
        if (task == null) {
            return;
        }
        List<Handout> all = messages(task);
        workingOn.addAll(all);
        tasks.put(task, simulation.scheduler.now());
        Violation.unless(tasks.size() <= scenario.policy().concurrency(), "the concurrency was exceeded", worker);
        if (task.caution() == Caution.CONDEMNED) {
            condemn(task);
            return;
        }
        Violation.unless(
                !task.caution().isSuspect()
                        || (all.size() == 1
                                && tasks.keySet().stream()
                                                .filter(each -> each.caution().isSuspect()
                                                        && worker.channelOf(each.message(0)) != null)
                                                .count()
                                        <= 1),
                "two suspects ran at once",
                all.get(0));
        if (!task.findsKeys()) {
            for (Handout handout : all) {
                checkOrder(handout);
                handling.add(handout);
                simulation.queueOf(handout.entry.message).movedAt = simulation.scheduler.now();
                simulation.scheduler.note(
                        all.size() == 1 ? "begins" : "begins, in a batch,", handout + " as " + task.caution());
            }
            flow.handlerStarts(all.size(), simulation.scheduler.now());
            worker.tell((engine, now) -> engine.handlerBegins(task, now));
        }
        if (task.noted().isEmpty()) {
            run(task);
        } else if (!task.isAbandoned()) {
            worker.notes.write(task.noted(), each -> each.tally().ifItCrashes(each.caution()), () -> run(task));
        } else {
            finish(task);
        }
    }

    private void condemn(HandlerTask<Handout> task) {
        ModelMessage message = task.message(0).entry.message;
        boolean fewReturnsWereLeft = scenario.hasOldLimit() && task.message(0).entry.returns >= 15;
        Violation.unless(
                message.kills()
                        || message.givenUp
                        || (scenario.keepsNotes()
                                ? fewReturnsWereLeft && simulation.hadHardFault()
                                : simulation.mayHaveStarvedMessages()
                                        || (scenario.workers() > 1 && !scenario.singleActive())
                                        || simulation.hadHardFault()
                                        || simulation.messages.stream()
                                                        .filter(ModelMessage::kills)
                                                        .count()
                                                > 1),
                "a healthy message was blamed for crashes",
                task.message(0));
        message.givenUp = true;
        simulation.scheduler.soon("condemns", task.message(0), () -> {
            leave(task);
            end(task, (engine, now) -> {
                if (task.findsKeys()) {
                    engine.keysFound(task, Collections.singletonList(null), "", now);
                } else {
                    engine.handlerFinished(task, List.of(CRASHED), now);
                }
            });
        });
    }

    private void run(HandlerTask<Handout> task) {
        for (Handout handout : messages(task)) {
            ModelMessage message = handout.entry.message;
            if (task.findsKeys()
                    ? message.plan.behaviour() == ModelMessage.Behaviour.KILLS_WHEN_READ
                    : message.kills()) {
                Violation.unless(++message.crashes <= MOST_CRASHES, "a message went on killing workers", handout);
                simulation.scheduler.soon("is killed by", handout, () -> kill(task));
                return;
            }
        }
        if (task.findsKeys()) {
            simulation.scheduler.soon("finds keys from", task.message(0), () -> findKeys(task));
            return;
        }
        if (scenario.timeouts()) {
            worker.tell((engine, now) -> engine.limitHandler(task, TIMEOUT, RETRY, now));
        }
        // Left to the schedule alone, a handler would hardly ever outlast a reconnect or a timeout.
        if (simulation.hasFaults() && simulation.jitter.nextInt(5) == 0) {
            long end = simulation.scheduler.now() + simulation.jitter.nextLong(2 * TIMEOUT.toNanos());
            simulation.scheduler.at(end, "finishes", task.message(0), () -> finish(task));
        } else {
            simulation.scheduler.eventually("finishes", task.message(0), () -> finish(task));
        }
    }

    /** The shell keeps other handlers away from a suspect that runs alone. */
    private void kill(HandlerTask<Handout> task) {
        if (!task.caution().isSuspect()
                && !worker.killed
                && (simulation.scheduler.now() <= aloneEndedAt
                        || tasks.keySet().stream()
                                .anyMatch(each -> each.caution().runsAlone()))) {
            simulation.scheduler.at(
                    simulation.scheduler.now() + TIMEOUT.toNanos() / 30,
                    "is killed by",
                    task.message(0),
                    () -> kill(task));
        } else {
            worker.kill();
        }
    }

    private static List<Handout> messages(HandlerTask<Handout> task) {
        return IntStream.range(0, task.size()).mapToObj(task::message).toList();
    }

    /** The engine has given up on a task that took too long. */
    private void interrupted(HandlerTask<Handout> task) {
        leave(task);
        if (!worker.cutOff && !task.findsKeys()) {
            ended(task, RETRY);
        }
    }

    /** A failure while the breaker is open is not held against the message. */
    private void ended(HandlerTask<Handout> task, AttemptOutcome outcome) {
        for (Handout handout : messages(task)) {
            ModelMessage message = handout.entry.message;
            handout.ranAlone = task.size() == 1;
            if (outcome.failure() == null) {
                message.handled = true;
                handout.safe = true;
            } else if (outcome.failure().kind() == FailureKind.RETRYABLE && !flow.isOpen()) {
                message.failedAttempts++;
            }
        }
        flow.attemptEnds(outcome, task.size());
    }

    private void checkOrder(Handout handout) {
        if (!scenario.keepsOrder()) {
            return;
        }
        ModelMessage.Plan plan = handout.entry.message.plan;
        for (Handout other : handling) {
            Violation.unless(other.entry.message.plan.key() != plan.key(), "two handlers ran with one key", handout);
        }
        for (ModelMessage earlier : simulation.messages.subList(0, plan.id())) {
            Violation.unless(
                    earlier.plan.key() != plan.key() || earlier.isFinished(), "ran ahead of its turn", handout);
        }
    }

    private void findKeys(HandlerTask<Handout> task) {
        leave(task);
        List<Object> keys = messages(task).stream()
                .map(handout -> handout.entry.message)
                .takeWhile(message -> !runsShort(message))
                .<Object>map(message -> message.plan.key())
                .toList();
        end(task, (engine, now) -> engine.keysFound(task, keys, "planted", now));
    }

    private void finish(HandlerTask<Handout> task) {
        if (worker.killed) {
            return;
        }
        boolean counts = tasks.containsKey(task) && !task.isAbandoned();
        if (counts) {
            leave(task);
        }
        // What an abandoned handler returns must be ignored, so it returns the worst.
        AttemptOutcome outcome =
                counts ? outcome(task) : simulation.jitter.nextBoolean() ? REJECT : AttemptOutcome.HANDLED;
        if (counts) {
            ended(task, outcome);
        }
        end(task, (engine, now) -> engine.handlerFinished(task, Collections.nCopies(task.size(), outcome), now));
    }

    /** A batch ends as the first of its messages that fails would end alone. */
    private AttemptOutcome outcome(HandlerTask<Handout> task) {
        return IntStream.range(0, task.size())
                .mapToObj(index -> outcome(task.message(index).entry.message, task.attempt(index)))
                .filter(own -> own.failure() != null || task.size() == 1)
                .findFirst()
                .orElse(AttemptOutcome.HANDLED);
    }

    private AttemptOutcome outcome(ModelMessage message, int attempt) {
        if (scenario.outage() && simulation.hasFaults()) {
            return RETRY;
        }
        // An open breaker uses no attempts, and would wait for ever if only messages that fail were left.
        if (scenario.policy().flow().breaker() != null && message.tries++ > 10 && !simulation.hasFaults()) {
            return AttemptOutcome.HANDLED;
        }
        return switch (message.plan.behaviour()) {
            case REPLIES -> REPLY;
            case ASKS_TO_WAIT -> attempt == 1 ? RETRY_LATER : AttemptOutcome.HANDLED;
            case FAILS_ONCE -> attempt == 1 ? RETRY : AttemptOutcome.HANDLED;
            case ALWAYS_FAILS -> RETRY;
            case IS_REJECTED -> REJECT;
            case IS_POSTPONED -> simulation.hasFaults() ? POSTPONE : AttemptOutcome.HANDLED;
            case RUNS_SHORT -> runsShort(message) ? OUT_OF_MEMORY : AttemptOutcome.HANDLED;
            case SUCCEEDS, KILLS_WORKER, KILLS_WHEN_READ -> AttemptOutcome.HANDLED;
        };
    }

    private static boolean runsShort(ModelMessage message) {
        return message.plan.behaviour() == ModelMessage.Behaviour.RUNS_SHORT && message.shortages++ < 2;
    }

    private void leave(HandlerTask<Handout> task) {
        if (tasks.remove(task) != null) {
            aloneEndedAt = task.caution().runsAlone() ? simulation.scheduler.now() : aloneEndedAt;
            workingOn.removeAll(messages(task));
            handling.removeAll(messages(task));
        }
    }

    private void end(HandlerTask<Handout> task, ModelWorker.Event end) {
        worker.tell((engine, now) -> {
            end.apply(engine, now);
            if (!task.isAbandoned()) {
                worker.roster.isComingBack();
            }
        });
        if (!task.isAbandoned()) {
            simulation.scheduler.soon("a thread comes back in", worker, () -> {
                if (scenario.sharedExecutor()) {
                    worker.tell(worker.roster::left);
                } else {
                    askForWork();
                }
            });
        }
    }
}
