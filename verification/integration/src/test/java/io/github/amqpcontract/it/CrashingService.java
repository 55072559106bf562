package io.github.amqpcontract.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.it.Ledger.Entry;
import io.github.amqpcontract.it.Ledger.Shape;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A worker in a JVM of its own, which some entries of its ledger halt, and which is started again as a supervisor would. It
 * also works slowly through a healthy ordered queue, so that each crash finds it holding innocent messages.
 */
final class CrashingService implements AutoCloseable {
    /** Where an entry halts the JVM. */
    enum Place {
        HANDLER,
        KEY_FUNCTION
    }

    private record Replica(Process process, Thread reader) {}

    private static final int HALTED = 86;
    private static final int HOPELESS = 25;
    private static final String BOOKED = "booked";

    /** Starting JVMs is nearly all that these cases cost. */
    private static final List<String> QUICK_START =
            List.of("-XX:-UsePerfData", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote");

    final Ledger ledger;
    final Ledger neighbour = neighbour();

    private final Shape shape;
    private final Place place;
    private final List<Integer> killers;
    private final ConcurrentLinkedQueue<String> log = new ConcurrentLinkedQueue<>();
    private final ConcurrentLinkedQueue<String[]> bookings = new ConcurrentLinkedQueue<>();
    private final List<Replica> replicas = new ArrayList<>();

    CrashingService(Shape shape, Place place, List<Integer> killers) {
        this.shape = shape;
        this.place = place;
        this.killers = killers;
        ledger = new Ledger(shape);
    }

    private static Ledger neighbour() {
        return new Ledger("neighbour", Shape.ORDERED, Retry.none());
    }

    /** Keeps so many replicas running until the killers are dead letters, and then closes them. Returns the crashes. */
    int supervise(TestBroker broker, String uri, boolean mayDeclare, int count) throws Exception {
        int crashes = 0;
        while (ledger.deadLetters(broker) < killers.size() && crashes < HOPELESS * killers.size()) {
            while (replicas.size() < count) {
                replicas.add(start(uri, mayDeclare));
            }
            await("a crash or the last killer's dead letter, after " + crashes + " crashes")
                    .pollInSameThread()
                    .pollInterval(ofMillis(50))
                    .atMost(ofSeconds(90))
                    .until(() ->
                            replicas.stream().anyMatch(each -> !each.process().isAlive())
                                    || ledger.deadLetters(broker) >= killers.size());
            crashes += end(
                    replicas.stream().filter(each -> !each.process().isAlive()).toList());
        }
        crashes += end(List.copyOf(replicas));
        bookings.stream()
                .sorted(Comparator.comparingLong(words -> Long.parseLong(words[4])))
                .forEach(words -> (words[1].equals("ledger") ? ledger : neighbour)
                        .noteBooked(new Entry(words[2], Integer.parseInt(words[3]))));
        return crashes;
    }

    private Replica start(String uri, boolean mayDeclare) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(uri, "" + mayDeclare, shape.name(), place.name()));
        killers.forEach(killer -> arguments.add(killer.toString()));
        Process process = SmallHeapJvm.start(QUICK_START, Main.class, arguments.toArray(String[]::new));
        Thread reader = new Thread(() -> process.inputReader(UTF_8).lines().forEach(this::read));
        reader.start();
        return new Replica(process, reader);
    }

    /** Returns how many of them were halted. */
    private int end(List<Replica> ending) throws Exception {
        int halted = 0;
        for (Replica replica : ending) {
            replica.process().getOutputStream().close();
            int status = replica.process().waitFor();
            replica.reader().join();
            replicas.remove(replica);
            assertThat(status).as(() -> String.join("\n", log)).isIn(0, HALTED);
            halted += status == HALTED ? 1 : 0;
        }
        return halted;
    }

    private void read(String line) {
        String[] words = line.split(" ", -1);
        if (words[0].equals(BOOKED)) {
            bookings.add(words);
        } else {
            log.add(line);
        }
    }

    @Override
    public void close() {
        replicas.forEach(replica -> replica.process().destroyForcibly());
    }

    /** Arguments: the URI, whether it may declare, and the shape, place and killers. It closes its worker when its input ends. */
    static final class Main {
        private Main() {}

        public static void main(String[] arguments) throws IOException {
            Ledger ledger = new Ledger(Shape.valueOf(arguments[2]));
            Ledger neighbour = neighbour();
            boolean inKeyFunction = Place.valueOf(arguments[3]) == Place.KEY_FUNCTION;
            List<Integer> killers =
                    Stream.of(arguments).skip(4).map(Integer::valueOf).toList();
            Function<Entry, String> deadly = entry -> {
                if (killers.contains(entry.number())) {
                    Runtime.getRuntime().halt(HALTED);
                }
                return entry.account();
            };
            Worker.Builder builder = Worker.builder(ledger.contract().and(neighbour.contract()))
                    .uri(arguments[0])
                    .topology(Boolean.parseBoolean(arguments[1]) ? TopologyMode.DECLARE : TopologyMode.VERIFY);
            builder = neighbour.addTo(builder, delivery -> book(delivery, 200), options -> options.concurrency(1));
            builder = ledger.addTo(
                    builder,
                    delivery -> {
                        var unused = deadly.apply(delivery.payload());
                        return book(delivery, 1);
                    },
                    options -> inKeyFunction ? options.orderedBy(deadly) : options);
            Worker worker = builder.start().getOrThrow();
            System.in.readAllBytes();
            worker.close();
        }

        private static Result<Void, HandlerError> book(Delivery<Entry> delivery, int workMillis)
                throws InterruptedException {
            Thread.sleep(workMillis);
            Entry entry = delivery.payload();
            System.out.println(BOOKED + " " + delivery.source().queue().name() + " " + entry.account() + " "
                    + entry.number() + " " + System.nanoTime());
            return Result.ok();
        }
    }
}
