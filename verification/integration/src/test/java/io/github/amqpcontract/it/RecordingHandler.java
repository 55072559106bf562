package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A handler that notes each delivery, and then does as it was told. */
final class RecordingHandler implements Handler<Job> {
    private final ConcurrentLinkedQueue<Delivery<Job>> deliveries = new ConcurrentLinkedQueue<>();
    private final Handler<Job> then;

    RecordingHandler() {
        this(delivery -> Result.ok());
    }

    RecordingHandler(Handler<Job> then) {
        this.then = then;
    }

    @Override
    public Result<Void, HandlerError> handle(Delivery<Job> delivery) throws Throwable {
        deliveries.add(delivery);
        return then.handle(delivery);
    }

    List<Delivery<Job>> all() {
        return List.copyOf(deliveries);
    }

    List<Integer> numbers() {
        return all().stream().map(delivery -> delivery.payload().number()).toList();
    }

    List<Integer> attempts() {
        return all().stream().map(Delivery::attempt).toList();
    }

    int count() {
        return deliveries.size();
    }

    @CanIgnoreReturnValue
    RecordingHandler await(int count) {
        until(() -> count() >= count);
        return this;
    }
}
