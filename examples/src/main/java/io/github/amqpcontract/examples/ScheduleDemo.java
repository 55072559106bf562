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

/** Three reminders arrive in the order of their times, and not of their publishing. */
final class ScheduleDemo {
    private ScheduleDemo() {}

    static void play(TestBroker broker, DemoTranscript transcript) {
        broker.start(Worker.builder(Reminders.CONTRACT).partial().handle(Reminders.REMIND, delivery -> {
            transcript.tell("Reminding " + delivery.payload().customer());
            return Result.ok();
        }));
        Client client = broker.client(Reminders.CONTRACT);

        transcript.tell("Scheduling Ada in two weeks, Ben in 30 s and Cy in 10 s");
        Instant inTwoWeeks = Instant.now().plus(Duration.ofDays(14));
        client.publish(Reminders.REMIND.message(new Remind("Ada")).at(inTwoWeeks))
                .getOrThrow();
        client.publish(Reminders.REMIND.message(new Remind("Ben")).delay(Duration.ofSeconds(30)))
                .getOrThrow();
        client.publish(Reminders.REMIND.message(new Remind("Cy")).delay(Duration.ofSeconds(10)))
                .getOrThrow();
        transcript.tell("A minute passes");
        broker.advance(Duration.ofMinutes(1));

        List<Scheduled<Remind>> waiting = broker.scheduled(Reminders.REMIND);
        transcript.tell("Still waiting on the broker: "
                + waiting.stream().map(each -> each.payload().customer()).toList());
        transcript.tell("Two weeks pass");
        broker.advance(Duration.ofDays(14));

        transcript.check(
                "Scheduling Ada in two weeks, Ben in 30 s and Cy in 10 s",
                "A minute passes",
                "Reminding Cy",
                "Reminding Ben",
                "Still waiting on the broker: [Ada]",
                "Two weeks pass",
                "Reminding Ada");
    }
}
