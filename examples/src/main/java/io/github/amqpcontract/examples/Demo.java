package io.github.amqpcontract.examples;

import io.github.amqpcontract.testkit.TestBroker;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs one demo on a private broker. {@code ./run demo [NAME]} starts here. */
public final class Demo {
    interface Scene {
        void play(TestBroker broker, DemoTranscript transcript) throws Exception;
    }

    static final Map<String, Scene> SCENES = new TreeMap<>(Map.of(
            "orders",
            OrdersDemo::play,
            "outbox",
            OutboxDemo::play,
            "workflow",
            WorkflowDemo::play,
            "rpc",
            RpcDemo::play,
            "schedule",
            ScheduleDemo::play,
            "breaker",
            BreakerDemo::play,
            "middleware",
            MiddlewareDemo::play));

    private Demo() {}

    public static void main(String[] arguments) throws Exception {
        // It needs the management plugin, and so starts a broker of its own.
        if (List.of(arguments).equals(List.of("migrate"))) {
            MigrateDemo.play(new DemoTranscript(System.out));
            return;
        }
        Scene scene = arguments.length > 1 ? null : SCENES.get(arguments.length == 0 ? "orders" : arguments[0]);
        if (scene == null) {
            System.err.println("Usage: ./run demo [" + String.join("|", SCENES.keySet()) + "|migrate]");
            System.exit(2);
            return;
        }
        System.err.println("Starting a private RabbitMQ...");
        try (TestBroker broker = TestBroker.open()) {
            scene.play(broker, new DemoTranscript(System.out));
        }
    }
}
