package io.github.amqpcontract.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Subscription;
import jakarta.validation.constraints.Positive;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Live runs are ended by an interrupt, as Ctrl-C ends them, once the broker shows that all copies were read. */
class VerifyTest {
    public record Item(@Positive int quantity) {}

    public sealed interface Tender {
        record Cash(int cents) implements Tender {}
    }

    public record Sale(
            @JsonAlias("ref") String saleId,
            List<Item> items,
            Optional<Map<String, @Positive Integer>> points,
            Optional<Tender> tender) {}

    public static final class Till {
        public static final Exchange SALES = Exchange.topic("sales");
        public static final Event<Sale> SOLD = Event.of(SALES, "sale.{saleId}.made", Sale.class);
        public static final Subscription<Sale> BOOK =
                SOLD.consumedBy(Queue.classic("books").dropPoison());
        public static final Command<Item> COUNT =
                Command.of(Queue.classic("counts").dropPoison(), Item.class);
        public static final Command<Item> REFUND =
                Command.of(SALES, "refund", Queue.classic("refunds").dropPoison(), Item.class);

        private Till() {}
    }

    /** Holds the reader up, so that copies pile up on the broker. */
    public record Slow(int number) {
        static final Semaphore GATE = new Semaphore(0);
        static final int HELD = -7;

        public Slow {
            if (number == HELD) {
                GATE.acquireUninterruptibly();
            }
        }

        public static final Subscription<Slow> READ = Event.of(Exchange.topic("slow"), "k", Slow.class)
                .consumedBy(Queue.classic("one").maxLength(1).dropPoison());
    }

    public static final class Ledger {
        public static final Event<Sale> SOLD = Till.SOLD.partitionedBy("saleId");
        public static final Subscription<Sale> POST =
                SOLD.consumedBy(Queue.quorum("ledger").partitions(2).deadLetterQueue());
        public static final Subscription<Sale> CACHE = SOLD.consumedBy(Queue.perInstance("cache"));

        private Ledger() {}
    }

    private static final String GOOD = "{\"saleId\":\"1\",\"items\":[]}";

    @TempDir
    Path folder;

    @Nested
    class OnABroker {
        private final ManagementNode node = ManagementNode.get();
        private final String host = node.newVirtualHost();
        private final List<String> returned = new CopyOnWriteArrayList<>();
        private Connection connection;
        private Channel channel;

        @BeforeEach
        void connect() throws Exception {
            connection = node.connect(host);
            channel = connection.createChannel();
            channel.confirmSelect();
            channel.addReturnListener(message -> returned.add(message.getRoutingKey()));
        }

        @AfterEach
        void disconnect() throws IOException {
            connection.close();
        }

        @Test
        void itReportsOnCopiesTakesNothingAndLeavesAnUnroutablePublishUnroutable() throws Exception {
            node.declare(Contract.of(Till.BOOK, Till.COUNT), host);

            CommandRun run = during(Till.class, List.of("--management", node.url()), () -> {
                publish("sales", "sale.1.made", GOOD);
                publish(
                        "sales",
                        "sale.2.made",
                        "{\"saleId\":\"2\",\"items\":[{\"quantity\":0,\"colour\":\"secret\"}]}");
                publish("sales", "refund", "{}");
            });

            assertThat(run.code()).as(run.err()).isEqualTo(1);
            assertThat(run.out())
                    .contains(
                            "Till.BOOK: 1 of 2 passed (50%)",
                            "1  items[].quantity: must be greater than 0",
                            "1  items[].colour: is not in the contract",
                            "Till.COUNT: cannot be observed: its messages use the default exchange",
                            "Till.REFUND: cannot be observed: no queue")
                    .doesNotContain("secret");
            assertThat(returned).containsExactly("refund");
            assertThat(channel.messageCount("books")).isEqualTo(2);
            assertThat(temporary("name")).isEmpty();
        }

        @Test
        void itRefusesToCopyWhenItCannotSeeTheBrokersBindings() {
            node.declare(Contract.of(Till.SALES, Till.REFUND.queue()), host);

            CommandRun run = CommandRun.of("verify", Till.class.getName(), "--uri", node.uri(host), "--seconds", "1");

            assertThat(run.code()).isEqualTo(2);
            assertThat(run.err()).contains("--management", "saved messages").doesNotContain("Copying messages");
            assertThat(run.out()).isEmpty();
        }

        @Test
        void withTheManagementApiItBindsOnlyWhatSomeQueueGetsAlready() throws Exception {
            node.declare(
                    Contract.of(Binding.of(Till.SALES, Queue.classic("theirs"), "sale.eu.made"), Till.REFUND.queue()),
                    host);

            CommandRun run = during(Till.class, List.of("--management", node.url()), () -> {
                publish("sales", "sale.eu.made", GOOD);
                publish("sales", "sale.us.made", "{}");
                publish("sales", "refund", "{}");
            });

            assertThat(run.code()).as(run.out() + run.err()).isZero();
            assertThat(run.out())
                    .contains(
                            "Till.BOOK: 1 of 1 passed (100%)",
                            "observed in part", "Till.REFUND: cannot be observed: no queue");
            assertThat(returned).containsExactly("sale.us.made", "refund");
        }

        @Test
        void aPartitionedQueueIsObservedAndSoIsAPerInstanceOneWhoseMessagesItGets() throws Exception {
            node.declare(Contract.of(Ledger.class), host);

            CommandRun managed = during(
                    Ledger.class, List.of("--management", node.url()), () -> publish("sales", "sale.1.made", GOOD));

            assertThat(managed.out()).contains("Ledger.POST: 1 of 1", "Ledger.CACHE: 1 of 1");
        }

        @Test
        void bindingAllWarnsAndSeesWhatNoQueueGets() throws Exception {
            node.declare(Contract.of(Till.SALES), host);

            CommandRun run =
                    during(Till.class, List.of("--bind-all"), () -> publish("sales", "refund", "{\"quantity\":1}"));

            assertThat(run.out()).contains("Till.REFUND: 1 of 1 passed");
            assertThat(run.err()).contains("Warning", "alternate exchange");
            assertThat(returned).isEmpty();
        }

        @Test
        void aSlowRunDropsItsOldestCopiesAndNoPolicyMakesThatRefuseOrDeadLetterThem() throws Exception {
            node.declare(
                    Contract.of(Slow.READ, Binding.of(Exchange.fanout("dead"), Queue.classic("letters"), "")), host);
            node.eval("""
                    ok = rabbit_policy:set(<<"%s">>, <<"p">>, <<"verify">>, [{<<"overflow">>, <<"reject-publish">>},
                        {<<"dead-letter-exchange">>, <<"dead">>}], 0, <<"queues">>, <<"test">>)""".formatted(host));

            CommandRun run = during(Slow.class, List.of("--json", "--management", node.url()), () -> {
                try {
                    publish("slow", "k", "{\"number\":" + Slow.HELD + "}");
                    for (int i = 0; i < 10_500; i++) {
                        channel.basicPublish("slow", "k", null, "{\"number\":1}".getBytes(UTF_8));
                    }
                    assertThat(channel.waitForConfirms(60_000))
                            .as("no publish was refused")
                            .isTrue();
                    assertThat(temporary("messages_ready")).containsExactly("10000");
                } finally {
                    Slow.GATE.release();
                }
            });

            assertThat(run.json().path("messages").asInt()).isBetween(10_000, 10_100);
            assertThat(channel.messageCount("letters")).isZero();
        }

        @Test
        void itEndsByItselfAndSilenceFailsOnlyAStrictRun() {
            node.declare(Contract.of(Till.BOOK), host);

            CommandRun run = CommandRun.of(
                    "verify",
                    Till.class.getName(),
                    "--uri",
                    node.uri(host),
                    "--management",
                    node.url(),
                    "--seconds",
                    "1",
                    "--source",
                    "BOOK",
                    "--strict");

            assertThat(run.code()).isEqualTo(1);
            assertThat(run.out()).isEqualTo("Till.BOOK: no messages\nIn all: no messages\n");
        }

        @Test
        void aLostConnectionIsNoVerdict() throws Exception {
            node.declare(Contract.of(Till.BOOK), host);
            FutureTask<CommandRun> run = new FutureTask<>(() -> CommandRun.of(
                    "verify",
                    Till.class.getName(),
                    "--uri",
                    node.uri(host),
                    "--management",
                    node.url(),
                    "--source",
                    "BOOK"));
            new Thread(run).start();
            await().until(() -> temporary("consumers").equals(List.of("1"))
                    && node.eval("length(rabbit_binding:list(<<\"" + host + "\">>))")
                            .equals("4"));

            node.eval("""
                    [rabbit_networking:close_connection(amqqueue:get_exclusive_owner(Q), "test")
                        || Q <- rabbit_amqqueue:list(<<"%s">>), is_pid(amqqueue:get_exclusive_owner(Q))], ok""".formatted(host));

            assertThat(run.get(20, TimeUnit.SECONDS).code()).isEqualTo(2);
            assertThat(run.get().out()).isEmpty();
        }

        private void publish(String exchange, String key, String body) throws Exception {
            channel.basicPublish(exchange, key, true, new AMQP.BasicProperties(), body.getBytes(UTF_8));
            channel.waitForConfirmsOrDie(60_000);
        }

        /** One fact about each temporary queue, from the broker. */
        private List<String> temporary(String item) {
            String listed = node.eval("""
                    [V || [{name, {_, _, _, <<"amqp-contract.verify.", _/binary>>}}, {_, V}]
                        <- rabbit_amqqueue:info_all(<<"%s">>, [name, %s])] ++ [done]""".formatted(host, item));
            return Stream.of(listed.split("[\\[\\],\\s]+"))
                    .filter(word -> !word.isEmpty() && !word.equals("done"))
                    .toList();
        }

        private CommandRun during(Class<?> contract, List<String> options, Traffic traffic) throws Exception {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            ByteArrayOutputStream err = new ByteArrayOutputStream();
            String[] arguments = Stream.concat(
                            Stream.of("verify", contract.getName(), "--uri", node.uri(host), "--seconds", "120"),
                            options.stream())
                    .toArray(String[]::new);
            FutureTask<Integer> code = new FutureTask<>(
                    () -> Main.run(new Terminal(InputStream.nullInputStream(), out, err, Map.of()), arguments));
            Thread command = new Thread(code);
            command.start();
            try {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> code.isDone() || err.toString(UTF_8).contains("Copying"));
                assertThat(code.isDone()).as(err.toString(UTF_8)).isFalse();
                traffic.send();
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> temporary("messages").stream().allMatch("0"::equals));
            } finally {
                command.interrupt();
            }
            return new CommandRun(code.get(1, TimeUnit.MINUTES), out.toString(UTF_8), err.toString(UTF_8));
        }
    }

    private interface Traffic {
        void send() throws Exception;
    }

    @Test
    void savedMessagesGoToTheSourcesThatWouldReceiveThem() throws Exception {
        Path lines = Files.writeString(folder.resolve("a.jsonl"), """
                {"exchange": "sales", "routingKey": "sale.1.made", "body": {"sale_id": "1", "items": [], "note": 1}}
                {"exchange": "sales", "routingKey": "sale.2.made", "body": {"ref": "2", "items": [], "tender": {"type": "Cash", "cents": 1, "till": 4}}}
                {"exchange": "", "routingKey": "counts", "bodyText": "{}"}
                {"exchange": "sales", "routingKey": "other", "body": {}}
                """);
        Path array = Files.writeString(folder.resolve("b.json"), """
                [{"queue": "refunds", "bodyBase64": "e30="},
                 {"exchange": "sales", "routing_key": "refund", "properties": [], "payload": "{\\"quantity\\": 2}", "payload_encoding": "string"}]
                """);

        CommandRun run = CommandRun.of("verify", Till.class.getName(), lines.toString(), array.toString(), "--json");

        assertThat(run.code()).as(run.err()).isEqualTo(1);
        assertThat(run.json().path("unmatched").asInt()).isEqualTo(1);
        assertThat(run.json().path("sources"))
                .extracting(
                        source -> source.path("source").asText(),
                        source -> source.path("passed") + "/" + source.path("messages"),
                        source -> source.path("unknownFields").findValuesAsText("path"))
                .containsExactlyInAnyOrder(
                        tuple("Till.BOOK", "2/2", List.of("note", "tender.till")),
                        tuple("Till.COUNT", "0/1", List.of()),
                        tuple("Till.REFUND", "1/2", List.of()));
    }

    @Test
    void valuesAreShownOnlyWhenAskedFor() throws Exception {
        List<String> bodies = List.of(
                "secret",
                "{\"saleId\":\"1\",\"items\":[],\"points\":{\"a]secret\":0,\"b secret\":0}}",
                "{\"saleId\":\"1\",\"items\":[],\"points\":{\"secret\":1,\"secret\":1}}",
                "{\"saleId\":\"1\",\"items\":[],\"tender\":{\"type\":\"a: secret\"}}",
                "{\"saleId\":\"1\",\"items\":[{\"quantity\":\"secret\"}]}");
        for (String body : bodies) {
            Files.writeString(folder.resolve(bodies.indexOf(body) + ".json"), body);
        }

        CommandRun plain = CommandRun.of("verify", Till.class.getName(), folder.toString(), "--source", "BOOK");
        CommandRun shown =
                CommandRun.of("verify", Till.class.getName(), folder.toString(), "--source", "books", "--show-values");

        assertThat(plain.out())
                .contains("0 of 5 passed", "1  points[]: must be greater than 0")
                .doesNotContain("secret");
        assertThat(shown.out()).contains(bodies.get(1), bodies.get(4));
    }

    @Test
    void aFileThatHoldsNoMessagesOrAnUnknownSourceIsMisuse() throws Exception {
        String file = Files.writeString(folder.resolve("body.json"), "{\"a\": secret}")
                .toString();

        CommandRun unreadable = CommandRun.of("verify", Till.class.getName(), file);
        CommandRun unknown = CommandRun.of("verify", Till.class.getName(), file, "--source", "NONE");

        assertThat(List.of(unreadable.code(), unknown.code())).containsOnly(2);
        assertThat(unreadable.err()).contains("Message 1 of", "--source").doesNotContain("secret");
        assertThat(unknown.err()).contains("Till.BOOK");
    }
}
