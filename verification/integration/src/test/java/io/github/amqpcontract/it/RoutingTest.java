package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.routing.Topics;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@AmqpTest
class RoutingTest {
    public record Note(String text) {}

    private final Queue queue = Queue.quorum("q").retry(JobQueue.backoff(20)).deadLetterQueue();

    @Test
    void ourTopicMatchingAgreesWithTheBrokers(TestBroker broker) throws Exception {
        Random random = new Random(20_240_229);
        List<String> patterns = Stream.generate(() -> phrase(random, "a", "b", "", "*", "#", "#"))
                .distinct()
                .limit(60)
                .toList();
        List<String> keys = Stream.generate(() -> phrase(random, "a", "a", "b", "c", ""))
                .distinct()
                .limit(60)
                .toList();
        Channel channel = broker.channel();
        channel.confirmSelect();
        for (int i = 0; i < patterns.size(); i++) {
            channel.queueDeclare("p" + i, true, false, false, null);
            channel.queueBind("p" + i, "amq.topic", patterns.get(i));
        }
        for (String key : keys) {
            channel.basicPublish("amq.topic", key, null, new byte[0]);
        }
        channel.waitForConfirmsOrDie(60_000);

        for (int i = 0; i < patterns.size(); i++) {
            List<String> pattern = Topics.words(patterns.get(i));
            assertThat(broker.takeAll("p" + i).stream().map(Encoded::routingKey).distinct())
                    .as(patterns.get(i))
                    .containsExactlyElementsOf(keys.stream()
                            .filter(key -> Topics.matches(pattern, Topics.words(key)))
                            .toList());
        }
    }

    private static String phrase(Random random, String... words) {
        return random.ints(random.nextInt(5), 0, words.length)
                .mapToObj(i -> words[i])
                .collect(Collectors.joining("."));
    }

    @Test
    void eachKindOfExchangeRoutesItsOwnWay(TestBroker broker) {
        Event<Job> direct = Event.of(Exchange.direct("d"), "k", Job.class);
        Event<Job> fanout = Event.of(Exchange.fanout("f").durable(false), "", Job.class);
        Event<Job> headers = Event.of(Exchange.headers("h").alternate(Exchange.fanout("rest")), "", Job.class);
        Client client = broker.client(Contract.of(
                direct.consumedBy(plain("d1")),
                fanout.consumedBy(plain("f1")),
                fanout.consumedBy(plain("f2")),
                headers.consumedBy(plain("all")).matchAll(Map.of("a", "1", "b", "2")),
                headers.consumedBy(plain("any")).matchAny(Map.of("a", "1", "b", "2")),
                Binding.of(Exchange.fanout("rest"), plain("rest"), "")));

        assertThat(client.publishAll(List.of(
                        direct.message(job(1)),
                        fanout.message(job(1)),
                        headers.message(job(1)).header("a", "1").header("b", "2"),
                        headers.message(job(1)).header("a", "1"),
                        headers.message(job(1)))))
                .allMatch(Result::isOk);

        assertThat(Stream.of("d1", "f1", "f2", "all", "any", "rest").map(broker::depth))
                .containsExactly(1L, 1L, 1L, 1L, 2L, 1L);
    }

    private static Queue plain(String name) {
        return Queue.classic(name).dropPoison();
    }

    @Test
    void sourcesThatShareAQueueKeepTheirHandlersThroughARetry(TestBroker broker) {
        Command<Job> jobs = Command.of(JobQueue.EXCHANGE, "same.key", queue, Job.class);
        Command<Note> notes = Command.of(Exchange.topic("notes"), "same.key", queue, Note.class);
        List<String> handled = new CopyOnWriteArrayList<>();
        Function<String, Handler<Object>> second = name -> delivery ->
                delivery.attempt() == 2 && handled.add(name + " " + delivery.payload() + " " + delivery.routingKey())
                        ? Result.ok()
                        : Handler.retry("once");
        broker.start(Worker.builder(Contract.of(jobs, notes))
                .handle(jobs, second.apply("jobs"))
                .handle(notes, second.apply("notes")));

        broker.publish(jobs, job(1));
        broker.publish(notes, new Note("hi"));
        broker.publish(Encoded.builder("", "q").body("{}".getBytes(UTF_8)).build());

        assertThat(broker.awaitDeadLetter(jobs).kind()).isEqualTo("unmatched");
        until(() -> handled.size() == 2);
        assertThat(handled)
                .containsExactlyInAnyOrder("jobs Job[number=1, text=] same.key", "notes Note[text=hi] same.key");
    }

    @Test
    void bridgesCarryEventsAndCommandsBetweenDomains(TestBroker broker) {
        Exchange ours = Exchange.topic("billing");
        Event<Job> event = Event.of(JobQueue.EXCHANGE, "job.{text}", Job.class);
        Subscription<Job> bridged = event.consumedBy(queue).via(ours);
        Command<Note> theirs = Command.of(Exchange.direct("notes"), "note", queue, Note.class);
        Command<Note> fromOurs = theirs.via(Exchange.topic("sales"));
        RecordingHandler events = new RecordingHandler();
        BlockingQueue<Note> notes = new LinkedBlockingQueue<>();
        broker.start(Worker.builder(Contract.of(bridged, theirs))
                .handle(bridged, events)
                .handle(theirs, delivery -> notes.add(delivery.payload()) ? Result.ok() : Handler.reject("full")));
        Client client = broker.client(Contract.of(bridged, fromOurs));

        client.publish(event, new Job(1, "eu")).getOrThrow();
        assertThat(client.publish(fromOurs, new Note("hi")).getOrThrow().exchange())
                .isEqualTo("sales");

        assertThat(events.await(1).all().get(0).routingKey()).isEqualTo("job.eu");
        until(() -> notes.contains(new Note("hi")));
    }

    @Test
    void aPriorityQueueHandsOutTheHighestFirst(TestBroker broker) {
        JobQueue line = JobQueue.on(Queue.classic("q").maxPriority(5).dropPoison());
        assertThat(broker.client(line.contract())
                        .publishAll(numbers(4).stream()
                                .map(n -> line.jobs().message(job(n)).priority(n))
                                .toList()))
                .allMatch(Result::isOk);

        assertThat(line.takeAll(broker)).containsExactly(3, 2, 1, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"quorum", "classic"})
    void aTtlAndDropHeadSendMessagesToTheDeadLetterQueue(String type, TestBroker broker) {
        JobQueue line =
                JobQueue.on(JobQueue.ofType(type).maxLength(1).dropHead().deadLetterQueue());
        JobQueue expiring = JobQueue.on((type.equals("quorum") ? Queue.quorum("ttl") : Queue.classic("ttl"))
                .messageTtl(ofMillis(10))
                .deadLetterQueue());

        line.fill(broker, 2);
        expiring.fill(broker, 1);

        assertThat(broker.awaitDeadLetter(line.jobs()).kind()).isEqualTo("maxlen");
        assertThat(broker.awaitDeadLetter(expiring.jobs()).kind()).isEqualTo("expired");
        assertThat(line.takeAll(broker)).containsExactly(1);
    }

    @Test
    void anUnusedQueueThatExpiresIsDiscardedWithItsMessages(TestBroker broker) {
        JobQueue line = JobQueue.on(Queue.classic("q").expires(ofSeconds(2)).deadLetterQueue());
        Client client = broker.client(line.contract());

        until(() -> client.publish(line.jobs(), job(1)).isDefect());

        assertThat(broker.depth("q.dlq")).isZero();
        assertThat(client.topology().warnings().toString()).contains("x-expires");
    }

    @Test
    void browsingADeadLetterQueueNeverReachesADeliveryLimit(TestBroker broker) throws IOException {
        broker.declare(JobQueue.quorum().contract());
        broker.publish(Encoded.builder("", "q.dlq").build());
        Channel channel = broker.channel();

        for (int look = 0; look < 25; look++) {
            broker.awaitDepth("q.dlq", 1);
            channel.basicReject(channel.basicGet("q.dlq", false).getEnvelope().getDeliveryTag(), true);
        }

        broker.awaitDepth("q.dlq", 1);
    }

    @Test
    void whatALaterReleaseBoundToTheQueueIsUnmatchedAfterARollback(TestBroker broker) {
        Event<Job> charged = Event.of(JobQueue.EXCHANGE, "charge", Job.class);
        Event<Job> refunded = Event.of(JobQueue.EXCHANGE, "refund", Job.class);
        Subscription<Job> charges = charged.consumedBy(queue);
        Client laterRelease = broker.client(Contract.of(charges, refunded.consumedBy(queue)));
        RecordingHandler seen =
                new RecordingHandler(delivery -> delivery.attempt() == 1 ? Handler.retry("once") : Result.ok());
        broker.start(Worker.builder(Contract.of(charges)).handle(charges, seen));

        laterRelease.publish(refunded, job(1)).getOrThrow();
        laterRelease.publish(charged, job(2)).getOrThrow();

        assertThat(seen.await(2).numbers()).containsExactly(2, 2);
        assertThat(broker.awaitDeadLetter(charges).kind()).isEqualTo("unmatched");
    }
}
