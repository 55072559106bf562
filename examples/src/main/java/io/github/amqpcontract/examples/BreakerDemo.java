package io.github.amqpcontract.examples;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.examples.Reminders.Mail;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A mail server is down for its first eight calls, while 500 messages wait. */
final class BreakerDemo {
    private static final int MESSAGES = 500;
    private static final int FAILING_CALLS = 8;

    private BreakerDemo() {}

    static void play(TestBroker broker, DemoTranscript transcript) throws InterruptedException {
        AtomicInteger calls = new AtomicInteger();
        CountDownLatch paused = new CountDownLatch(1);
        Handler<Mail> send = delivery ->
                calls.incrementAndGet() <= FAILING_CALLS ? Handler.retry("the mail server is down") : Result.ok();
        broker.client(Reminders.CONTRACT)
                .publishAll(IntStream.range(0, MESSAGES)
                        .mapToObj(number -> Reminders.MAIL.message(new Mail(number)))
                        .toList())
                .forEach(Result::getOrThrow);
        transcript.tell(MESSAGES + " mails are waiting, and the mail server is down");

        Worker.Builder mailer = Worker.builder(Reminders.CONTRACT)
                .partial()
                .handle(
                        Reminders.MAIL,
                        send,
                        options -> options.rateLimit(200, Duration.ofSeconds(1))
                                .pauseOnFailures(5, Duration.ofMillis(500)));
        Worker worker = broker.start(
                mailer.defaultOptions(options -> options.concurrency(1)).onHealth(health -> {
                    if (health.state() == Health.State.RECOVERING) {
                        paused.countDown();
                    }
                }));
        paused.await();
        transcript.tell("The worker is " + worker.health());

        broker.advance(Duration.ofMinutes(1));
        transcript.tell("The server is back, and the worker is " + worker.health());
        transcript.tell("Calls: " + calls + ". Dead letters: " + broker.depth("mail.dlq"));

        transcript.check(
                "500 mails are waiting, and the mail server is down",
                "The worker is RECOVERING: queue \"mail\": after 5 failures in a row, one message is tried every 500 ms. The last failure was: the mail server is down",
                "The server is back, and the worker is RUNNING",
                "Calls: 508. Dead letters: 0");
    }
}
