package io.github.amqpcontract.testkit;

import java.time.Duration;

/**
 * Changes a setting of the running broker, for connections opened afterwards, until the fault is closed or the test
 * ends. The test needs {@link ExclusiveBroker}.
 */
public final class BrokerSettings {
    private BrokerSettings() {}

    public static Fault maxMessageSize(TestBroker broker, int bytes) {
        // 3.10 reads the application's environment; 4.x copies it to a persistent term at boot.
        String copy = "{ok, Size} = application:get_env(rabbit, max_message_size),"
                + " persistent_term:put(max_message_size, Size)";
        return change(broker, set("max_message_size", bytes) + ", " + copy, restore("max_message_size") + ", " + copy);
    }

    /** The broker then closes a channel that holds a delivery for longer, within about 200 ms more. */
    public static Fault ackTimeout(TestBroker broker, Duration timeout) {
        return change(
                broker,
                set("consumer_timeout", timeout.toMillis()) + ", " + set("channel_tick_interval", 200),
                restore("consumer_timeout") + ", " + restore("channel_tick_interval"));
    }

    /** Evaluates Erlang expressions now, and others at the fault's end. */
    public static Fault change(TestBroker broker, String apply, String undo) {
        return broker.faults().onWholeBroker("A broker setting", node -> node.eval(apply), node -> node.eval(undo));
    }

    private static String set(String key, long value) {
        return "persistent_term:put({testkit, %1$s}, application:get_env(rabbit, %1$s, undefined)),".formatted(key)
                + " application:set_env(rabbit, %s, %d)".formatted(key, value);
    }

    private static String restore(String key) {
        return "application:set_env(rabbit, %1$s, persistent_term:get({testkit, %1$s}))".formatted(key);
    }
}
