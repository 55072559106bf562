package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.client.watch.Outlook;
import io.github.amqpcontract.client.watch.Participant;
import io.github.amqpcontract.client.watch.Watch;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.inspect.PendingWork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One queue of a worker, as a test that is watching sees it. */
record WatchedQueue(Watch watch, QueuePlan plan, EngineShell shell, SettlementReporter reporter)
        implements Participant {

    WatchedQueue {
        shell.skipTo(watch.skipped());
    }

    @Override
    public Outlook look() {
        return shell.ask(engine -> outlook(new PendingWork<>(engine.snapshot(shell.now()))));
    }

    private Outlook outlook(PendingWork<ReceivedMessage> work) {
        String where = "the worker of " + plan.queue() + ": ";
        List<String> outstanding = new ArrayList<>();
        work.outstanding().forEach(line -> outstanding.add(where + line));
        if (!reporter.hasToldAll()) {
            outstanding.add(where + "an onSettled listener is running");
        }
        return new Outlook(
                outstanding,
                work.nextDue(),
                work.paced() == 0 ? null : where + work.paced() + " message(s) are about to start",
                work.channels().stream().map(this::intake).toList());
    }

    private Outlook.Intake intake(PendingWork.Open open) {
        ChannelConsumer channel = (ChannelConsumer) open.channel();
        return new Outlook.Intake(
                channel.queueName(),
                plan.policy().hasSingleActiveConsumer(),
                open.held(),
                open.hasRoom(),
                open,
                channel::flush);
    }

    /** The watch has the sum already, which every worker of the test must agree on. */
    @Override
    public void skip(Duration time) {
        shell.skipTo(watch.skipped());
        shell.tell(QueueEngine::timerFired);
    }
}
