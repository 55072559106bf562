package io.github.amqpcontract.examples.console;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.console.WebConsole;
import io.github.amqpcontract.testkit.TestBroker;
import java.time.Duration;
import java.util.stream.IntStream;

/** Runs the bookshop and its console on a private broker, until it is stopped. {@code ./run demo console} starts here. */
public final class ConsoleDemo {
    private static final Duration BETWEEN_ORDERS = Duration.ofMillis(400);

    private ConsoleDemo() {}

    public static void main(String[] arguments) throws InterruptedException {
        System.err.println("Starting a private RabbitMQ...");
        try (TestBroker broker = TestBroker.open()) {
            broker.declare(Bookshop.CONTRACT);
            Client client = broker.client(Bookshop.CONTRACT);
            broker.start(BookshopServices.worker(client, System.out::println));
            BookshopTraffic traffic = new BookshopTraffic(client);
            IntStream.range(0, 20).forEach(unused -> traffic.sendOne());
            String uri = broker.uri();

            Connections connections = Connections.builder().uri(uri).build();
            try (WebConsole console = WebConsole.builder(Bookshop.CONTRACT, connections)
                    .onChange(System.out::println)
                    .start()
                    .getOrThrow()) {
                System.out.println("The console is at " + console.link());
                System.out.println(
                        "Open Dead letters, choose an order that broke the contract, and press Edit and replay.");
                System.out.println("What becomes of each replay and test message is told here. Ctrl-C stops the demo.");
                while (true) {
                    Thread.sleep(BETWEEN_ORDERS.toMillis());
                    traffic.sendOne();
                }
            }
        }
    }
}
