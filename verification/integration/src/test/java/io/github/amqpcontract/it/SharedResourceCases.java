package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.it.Ledger.Entry;
import io.github.amqpcontract.it.Ledger.Shape;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.testkit.proxy.FaultProxy;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the queues of one process share: its memory and its threads. Each case has a JVM of its own. */
@AmqpTest
class SharedResourceCases {
    private static final int SMALL = 200;

    @Test
    void smallMessagesDoNotWaitForLargeOnes(TestBroker broker) throws Exception {
        JobQueue.Job large = new JobQueue.Job(0, "x".repeat(15 << 20));
        for (int i = 0; i < 2; i++) {
            JobQueue.quorum().send(broker, List.of(large));
        }

        String output = SmallHeapJvm.finish(
                SmallHeapJvm.start(List.of("-Xmx256m"), BesideLargeMessages.class, broker.directUri()), 0);

        assertThat(output).contains("BATCHED: " + SMALL, "ORDERED: " + SMALL, "the same queue: " + SMALL);
    }

    /** Sends small messages while a large one's handler runs and a second large one waits, and counts those handled. */
    static final class BesideLargeMessages {
        private BesideLargeMessages() {}

        public static void main(String[] arguments) throws Exception {
            String uri = arguments[0];
            JobQueue line = JobQueue.quorum();
            CountDownLatch largeBegan = new CountDownLatch(1);
            AtomicInteger beside = new AtomicInteger();
            HandlerLatch slow = new HandlerLatch();
            List<Worker> workers = new ArrayList<>();
            workers.add(line.worker(delivery -> {
                        if (delivery.payload().text().isEmpty()) {
                            beside.incrementAndGet();
                            return Result.ok();
                        }
                        largeBegan.countDown();
                        return slow.pass();
                    })
                    .uri(uri)
                    .start()
                    .getOrThrow());
            largeBegan.await();

            send(uri, line.jobs(), numbers(SMALL).stream().map(JobQueue::job).toList(), line.contract());
            report("the same queue", beside::get);
            for (Shape shape : List.of(Shape.BATCHED, Shape.ORDERED)) {
                Ledger ledger = new Ledger(shape.name(), shape, Retry.none());
                workers.add(
                        ledger.worker(delivery -> Result.ok()).uri(uri).start().getOrThrow());
                send(uri, ledger.source().route(), Ledger.entries(0, SMALL), ledger.contract());
                report(shape.name(), ledger::booked);
            }
            slow.open();
            workers.forEach(Worker::close);
        }

        private static <T> void send(String uri, Route<T> route, List<T> payloads, Contract contract) {
            try (Client client = Client.builder(contract).uri(uri).connect().getOrThrow()) {
                client.publishAll(payloads.stream().map(route::message).toList())
                        .forEach(Result::getOrThrow);
            }
        }

        private static void report(String name, IntSupplier handled) {
            try {
                await().atMost(ofSeconds(20)).until(() -> handled.getAsInt() == SMALL);
            } catch (ConditionTimeoutException late) {
                System.out.println("Gave up waiting.");
            }
            System.out.println(name + ": " + handled.getAsInt());
        }
    }

    @Test
    void manyQueuesResumeAndReconnectOnABoundedNumberOfThreads(TestBroker broker) throws Exception {
        assertThreadsAreBounded(broker, 250);
    }

    /** The broker takes long to make so many queues. */
    @Test
    @Tag("exhaustive")
    @Timeout(value = 8, unit = TimeUnit.MINUTES)
    void aThousandQueuesNeedNoMoreThreads(TestBroker broker) throws Exception {
        assertThreadsAreBounded(broker, 1_000);
    }

    private static void assertThreadsAreBounded(TestBroker broker, int queues) throws Exception {
        broker.declare(ManyQueues.contract(ManyQueues.commands(queues)));
        // A warning for each queue would fill the pipe, which is read only at the end.
        List<String> options = List.of("-XX:ActiveProcessorCount=2", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error");

        String output =
                SmallHeapJvm.finish(SmallHeapJvm.start(options, ManyQueues.class, broker.directUri(), "" + queues), 0);

        assertThat(output.lines().filter(line -> line.startsWith("threads ")))
                .hasSize(2)
                .allSatisfy(line -> assertThat(Integer.parseInt(line.split(" ", -1)[1]))
                        .as(line)
                        .isLessThan(100));
    }

    /** Prints the most threads that it had while it resumed, and while it reconnected. */
    static final class ManyQueues {
        private ManyQueues() {}

        static List<Command<Entry>> commands(int queues) {
            return IntStream.range(0, queues)
                    .mapToObj(n -> Command.of(Queue.classic("q" + n).dropPoison(), Entry.class))
                    .toList();
        }

        static Contract contract(List<Command<Entry>> commands) {
            return Contract.of(commands.toArray(Command<?>[]::new));
        }

        public static void main(String[] arguments) throws Exception {
            int queues = Integer.parseInt(arguments[1]);
            List<Command<Entry>> commands = commands(queues);
            Worker.Builder builder = Worker.builder(contract(commands));
            for (Command<Entry> command : commands) {
                builder = builder.handle(command, delivery -> Result.ok());
            }
            URI direct = URI.create(arguments[0]);
            ConnectionFactory factory = new ConnectionFactory();
            factory.setUri(direct);
            try (FaultProxy proxy = FaultProxy.to(direct.getHost(), direct.getPort());
                    Connection observer = factory.newConnection();
                    Worker worker = builder.uri(arguments[0].replace(":" + direct.getPort(), ":" + proxy.port()))
                            .start()
                            .getOrThrow()) {
                Channel channel = observer.createChannel();
                ThreadMXBean threads = ManagementFactory.getThreadMXBean();

                threads.resetPeakThreadCount();
                worker.pause();
                awaitConsumers(channel, queues, 0);
                worker.resume();
                awaitConsumers(channel, queues, 1);
                System.out.println("threads " + threads.getPeakThreadCount() + " to pause and resume");

                threads.resetPeakThreadCount();
                proxy.enter(FaultProxy.Mode.REFUSING);
                proxy.cut();
                awaitConsumers(channel, queues, 0);
                proxy.leave(FaultProxy.Mode.REFUSING);
                awaitConsumers(channel, queues, 1);
                System.out.println("threads " + threads.getPeakThreadCount() + " to reconnect");
            }
        }

        private static void awaitConsumers(Channel channel, int queues, int count) throws IOException {
            for (int n = 0; n < queues; n++) {
                String queue = "q" + n;
                if (channel.consumerCount(queue) != count) {
                    until(() -> channel.consumerCount(queue) == count);
                }
            }
        }
    }
}
