package io.github.amqpcontract.examples;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.examples.Reminders.Remind;
import io.github.amqpcontract.testkit.Scheduled;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Three reminders arrive in the order of their times, and not of their publishing. */
final class ScheduleDemo {
    private ScheduleDemo() {}

    static void play(TestBroker broker, DemoTranscript transcript) throws InterruptedException {
        Semaphore reminded = new Semaphore(0);
        broker.start(Worker.builder(Reminders.CONTRACT).partial().handle(Reminders.REMIND, delivery -> {
            transcript.tell("Reminding " + delivery.payload().customer());
            reminded.release();
            return Result.ok();
        }));
        Client client = broker.client(Reminders.CONTRACT);

        transcript.tell("Scheduling Ada in two weeks, Ben in 3 s and Cy in 1 s");
        Instant inTwoWeeks = Instant.now().plus(Duration.ofDays(14));
        client.publish(Reminders.REMIND.message(new Remind("Ada")).at(inTwoWeeks))
                .getOrThrow();
        client.publish(Reminders.REMIND.message(new Remind("Ben")).delay(Duration.ofSeconds(3)))
                .getOrThrow();
        client.publish(Reminders.REMIND.message(new Remind("Cy")).delay(Duration.ofSeconds(1)))
                .getOrThrow();
        reminded.acquire(2);

        List<Scheduled<Remind>> waiting = broker.scheduled(Reminders.REMIND);
        transcript.tell("Still waiting on the broker: "
                + waiting.stream().map(each -> each.payload().customer()).toList());
        broker.makeDue(Reminders.REMIND);
        reminded.acquire();

        transcript.check(
                "Scheduling Ada in two weeks, Ben in 3 s and Cy in 1 s",
                "Reminding Cy",
                "Reminding Ben",
                "Still waiting on the broker: [Ada]",
                "Reminding Ada");
    }
}
