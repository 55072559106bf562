package io.github.amqpcontract.worker.handle;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.settle.AttemptOutcome;
import io.github.amqpcontract.worker.telemetry.AttemptObserver;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/**
 * One attempt at a batch. Our own meters and spans go around it once. The user's middleware runs for each delivery, the
 * second within the first's {@code next} and so on, so that each sees the batch's result. One that does not call
 * {@code next} keeps its delivery out of the batch.
 *
 * <p>That nesting takes stack. Where the thread has too little for the whole batch, the handler gets it in several parts,
 * one after the other. Belongs to the handler's thread.
 */
public final class BatchAttempt {
    /** After this many deliveries, it is known how many frames each of them takes. */
    private static final int SAMPLE = 4;

    /** The nesting may take one in so many of the frames that are left. The rest are the handler's. */
    private static final int SHARE = 3;

    private static final Result<Void, HandlerError> NOT_AWAITED =
            Result.defect(new IllegalStateException("a middleware did not wait for its batch"));

    private final HandlerPipeline pipeline;
    private final BatchHandler<Object> handler;
    private final List<Delivery<Object>> deliveries;
    private final List<AttemptObserver> observers = new ArrayList<>();
    private final List<Middleware<Object>> nested = new ArrayList<>();
    private final List<Result<Void, HandlerError>> results;

    /** The deliveries of the present part whose middleware has called {@code next}. */
    private final List<Delivery<Object>> entered = new ArrayList<>();

    private int framesAtStart;
    private int begun;
    private int lastEntered;
    private int mostInPart = Integer.MAX_VALUE;
    private Result<Void, HandlerError> ofPart = NOT_AWAITED;

    private BatchAttempt(HandlerPipeline pipeline, List<Delivery<Object>> deliveries) {
        this.pipeline = pipeline;
        this.handler = ((BatchStep) pipeline.last()).handler();
        this.deliveries = deliveries;
        this.results = new ArrayList<>(Collections.nCopies(deliveries.size(), NOT_AWAITED));
        for (Middleware<Object> middleware : pipeline.middleware()) {
            if (middleware instanceof AttemptObserver observer) {
                observers.add(observer);
            } else {
                nested.add(middleware);
            }
        }
    }

    /** Gives an outcome for each delivery. */
    public static List<AttemptOutcome> run(HandlerPipeline pipeline, List<Delivery<Object>> deliveries, Limits limits) {
        BatchAttempt attempt = new BatchAttempt(pipeline, deliveries);
        try {
            attempt.observeFrom(0);
        } catch (Throwable thrown) {
            attempt.giveAllFrom(0, Result.defect(thrown));
        }
        List<AttemptOutcome> outcomes = IntStream.range(0, deliveries.size())
                .mapToObj(i -> pipeline.outcomeOf(deliveries.get(i), attempt.results.get(i)))
                .toList();
        return MaskedOutcomes.of(pipeline, deliveries, outcomes);
    }

    @CanIgnoreReturnValue
    private List<Result<Void, HandlerError>> observeFrom(int index) {
        if (index < observers.size()) {
            return observers.get(index).observe(deliveries, () -> observeFrom(index + 1));
        }
        if (nested.isEmpty()) {
            giveAllFrom(0, call(deliveries));
        } else {
            runInParts();
        }
        return results;
    }

    private void runInParts() {
        framesAtStart = deliveries.size() > SAMPLE ? StackRoom.framesInUse() : 0;
        while (begun < deliveries.size()) {
            entered.clear();
            ofPart = NOT_AWAITED;
            enterNext();
            // The rest would have failed with this part, had there been room for them in it.
            if (!ofPart.isOk() && !results.get(lastEntered).isOk()) {
                giveAllFrom(begun, results.get(lastEntered));
                return;
            }
            if (Thread.currentThread().isInterrupted()) {
                giveAllFrom(begun, Result.defect(new InterruptedException("the batch was interrupted")));
                return;
            }
        }
    }

    private void enterNext() {
        if (entered.size() == SAMPLE && mostInPart == Integer.MAX_VALUE && begun < deliveries.size()) {
            mostInPart = SAMPLE + roomForMore();
        }
        while (begun < deliveries.size() && entered.size() < mostInPart) {
            int index = begun++;
            AtomicBoolean passedOn = new AtomicBoolean();
            results.set(index, pipeline.through(nested, 0, deliveries.get(index), delivery -> {
                // Were a middleware that tries again to repeat all those inside it, the calls would multiply.
                if (passedOn.getAndSet(true)) {
                    return call(List.of(delivery));
                }
                entered.add(delivery);
                lastEntered = index;
                enterNext();
                return ofPart;
            }));
            if (passedOn.get()) {
                return;
            }
        }
        ofPart = entered.isEmpty() ? Result.ok() : call(entered);
    }

    /** How many more deliveries can nest inside the sample. */
    private int roomForMore() {
        int framesOfEach = SHARE * ((StackRoom.framesInUse() - framesAtStart) / SAMPLE + 1);
        return StackRoom.framesLeft(framesOfEach * (deliveries.size() - begun)) / framesOfEach;
    }

    private Result<Void, HandlerError> call(List<Delivery<Object>> batch) {
        try {
            return HandlerPipeline.checked(handler.handle(List.copyOf(batch)));
        } catch (Throwable thrown) {
            return Result.defect(thrown);
        }
    }

    private void giveAllFrom(int first, Result<Void, HandlerError> result) {
        Collections.fill(results.subList(first, results.size()), result);
    }
}
