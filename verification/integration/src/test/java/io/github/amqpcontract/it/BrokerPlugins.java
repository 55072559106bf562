package io.github.amqpcontract.it;

import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.TestBroker;

/** The plugins that come with RabbitMQ. */
final class BrokerPlugins {
    private BrokerPlugins() {}

    /** Starts a plugin on the shared broker, where it stays on. The test needs {@code ExclusiveBroker}. */
    static void enable(TestBroker broker, String plugin) {
        String enable = """
                File = rabbit_plugins:enabled_plugins_file(),
                ok = rabbit_file:write_term_file(File, [lists:usort([%s | rabbit_plugins:read_enabled(File)])]),
                {ok, _, _} = rabbit_plugins:ensure(File)""".formatted(plugin);
        BrokerSettings.change(broker, enable, "ok").close();
    }
}
