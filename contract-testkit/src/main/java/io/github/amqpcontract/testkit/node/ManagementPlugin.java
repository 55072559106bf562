package io.github.amqpcontract.testkit.node;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Turns on the management plugin of a running node, on loopback. It comes back with the node after a restart. */
public final class ManagementPlugin {
    private ManagementPlugin() {}

    /** Gives its URL, which names no user. */
    public static String enable(Node node) {
        int port = LoopbackPorts.free();
        try {
            Path settings = Files.createDirectories(node.logFolder().resolveSibling("conf.d"));
            Files.writeString(
                    settings.resolve("management.conf"),
                    "management.tcp.ip = " + LoopbackPorts.LOOPBACK + "\nmanagement.tcp.port = " + port + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        node.eval("""
                application:load(rabbitmq_management),
                application:set_env(rabbitmq_management, tcp_config, [{ip, "%s"}, {port, %d}], [{persistent, true}]),
                {ok, File} = application:get_env(rabbit, enabled_plugins_file),
                ok = file:write_file(File, "[rabbitmq_management]."),
                {ok, _, _} = rabbit_plugins:ensure(File)""".formatted(LoopbackPorts.LOOPBACK, port));
        return "http://" + LoopbackPorts.LOOPBACK + ":" + port;
    }
}
