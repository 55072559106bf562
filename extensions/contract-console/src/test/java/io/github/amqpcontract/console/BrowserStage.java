package io.github.amqpcontract.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.console.message.ConsoleJson;
import io.github.amqpcontract.testkit.Fault;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.tools.ManagementApi;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A broker and its consoles for the browser tests. It prints their links as one line of JSON. Then it obeys one command
 * on each line of its input, and answers each with a line.
 */
public final class BrowserStage {
    private static final String MARKUP = "<img src=x onerror=\"document.title='markup'\"><b>bold</b>";

    private static final List<WebConsole> CONSOLES = new ArrayList<>();

    private BrowserStage() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        Contract large = Contract.of(IntStream.range(0, 100)
                .mapToObj(n -> Event.of(
                                Exchange.topic("area-" + n / 10), "thing." + n / 2, ConsoleFixtures.InvoiceQuery.class)
                        .consumedBy(Queue.classic("work-" + n).dropPoison()))
                .toArray(Part[]::new));
        Event<ConsoleFixtures.InvoiceQuery> reminded = Event.of(
                        Exchange.topic("reminders"), "due", ConsoleFixtures.InvoiceQuery.class)
                .partitionedBy("invoiceId")
                .delayable(Duration.ofSeconds(3));
        Contract undeclared = Contract.of(
                reminded.consumedBy(Queue.quorum("letters").partitions(2).deadLetterQueue()),
                reminded.consumedBy(Queue.perInstance("cache")));
        try (TestBroker broker = TestBroker.open()) {
            broker.declare(ConsoleFixtures.CONTRACT);
            broker.declare(large);
            IntStream.range(0, 60)
                    .forEach(n -> broker.publish(ConsoleFixtures.letter("m" + n, n < 55 ? "no card" : "gateway down")
                            .build()));
            broker.publish(ConsoleFixtures.letter(MARKUP, MARKUP)
                    .header(MARKUP, MARKUP)
                    .body(MARKUP.getBytes(UTF_8))
                    .build());
            ShopFixtures.declare(broker);
            Map<String, String> links = new HashMap<>(Map.of("broker", broker.directUri()));
            Map.of(
                            "main", ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker),
                            "readOnly",
                                    ConsoleFixtures.console(ConsoleFixtures.CONTRACT, broker)
                                            .readOnly(true),
                            "missing", ConsoleFixtures.console(undeclared, broker),
                            "hundred", ConsoleFixtures.console(large, broker),
                            "shop",
                                    ConsoleFixtures.console(ShopFixtures.CONTRACT, broker)
                                            .database(ShopFixtures.database())
                                            .deployed(ShopFixtures.deployed(Path.of("target", "deployed"))),
                            "wrongPassword",
                                    WebConsole.builder(
                                            ConsoleFixtures.CONTRACT,
                                            Connections.builder()
                                                    .uri(broker.uri().replaceFirst(":[^:@/]*@", ":wrong@"))
                                                    .build()))
                    .forEach((name, console) -> links.put(name, start(console)));
            // A console answers a request without its token as the management API answers a wrong password.
            ManagementApi refusing = ManagementApi.at(
                            URI.create(links.get("main")).resolve("/").toString())
                    .virtualHost("shop");
            links.put(
                    "wrongManagement",
                    start(ConsoleFixtures.console(Contract.of(), broker).management(refusing)));
            System.out.println(ConsoleJson.text(links));
            obey(broker);
        } finally {
            CONSOLES.forEach(WebConsole::close);
        }
    }

    private static String start(WebConsole.Builder options) {
        WebConsole console = options.start().getOrThrow();
        CONSOLES.add(console);
        return console.link().toString();
    }

    private static void obey(TestBroker broker) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Deque<Fault> faults = new ArrayDeque<>();
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            switch (line) {
                case "add a letter" ->
                    broker.publish(
                            ConsoleFixtures.letter("late", "gateway down").build());
                case "stop the broker" -> faults.add(broker.faults().restartBroker());
                case "raise a memory alarm" -> faults.add(broker.faults().memoryAlarm());
                case "start the broker", "end the alarm" -> faults.remove().close();
                case "count" -> {}
                default -> throw new IllegalArgumentException(line);
            }
            System.out.println(
                    faults.isEmpty()
                            ? ConsoleJson.text(Map.of(
                                    "dead", broker.depth(ConsoleFixtures.DLQ), "ready", broker.depth("invoices")))
                            : "{}");
        }
    }
}
