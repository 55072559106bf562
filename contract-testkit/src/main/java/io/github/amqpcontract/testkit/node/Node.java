package io.github.amqpcontract.testkit.node;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One node of a {@link Cluster}. It keeps its data and ports when killed and started again. Thread-safe. */
public final class Node implements ErlangEvaluator {
    private final ProcessSandbox sandbox;
    private final String name;
    private final Path folder;
    private final int port = LoopbackPorts.free();
    private final ProcessBuilder command;
    private volatile @Nullable Run run;

    private record Run(Process process, ErlangConsole console) {}

    Node(
            ProcessSandbox sandbox,
            RabbitInstallation installation,
            String name,
            int epmdPort,
            String settings,
            List<String> flags)
            throws IOException {
        this.sandbox = sandbox;
        this.name = name;
        folder = Files.createDirectory(sandbox.folder().resolve(name.substring(0, name.indexOf('@'))));
        Path config = Files.writeString(
                folder.resolve("rabbitmq.conf"),
                "listeners.tcp.1 = " + LoopbackPorts.LOOPBACK + ":" + port + "\nlog.file.level = warning\n" + settings);

        command = new ProcessBuilder(
                        installation.server().toString(), "-noshell", "+B", "i", "-eval", ErlangConsole.SERVER)
                .directory(folder.toFile())
                .redirectErrorStream(true);
        command.command().addAll(flags);
        Map<String, String> env = command.environment();
        env.keySet().removeIf(key -> key.startsWith("RABBITMQ_") || key.startsWith("ERL_"));
        env.put("PATH", installation.searchPath());
        // The nodes of a cluster share a home for the sake of its .erlang.cookie.
        env.put("HOME", sandbox.folder().toString());
        env.put("ERL_EPMD_ADDRESS", LoopbackPorts.LOOPBACK);
        env.put("ERL_EPMD_PORT", Integer.toString(epmdPort));
        env.put("ERL_CRASH_DUMP_SECONDS", "0");
        env.put("ERL_AFLAGS", "-kernel inet_dist_use_interface {127,0,0,1}");
        // Makes the script exec the Erlang VM, which then has our pipes and the process id that we know.
        env.put("RABBITMQ_ALLOW_INPUT", "true");
        env.put("RABBITMQ_NODENAME", name);
        env.put("RABBITMQ_DIST_PORT", Integer.toString(LoopbackPorts.free()));
        env.put("RABBITMQ_SCHEDULER_BIND_TYPE", "u");
        env.put("RABBITMQ_SCHEDULER_BUSY_WAIT_THRESHOLD", "none");
        env.put("RABBITMQ_CONFIG_FILE", config.toString());
        Map.of(
                        "RABBITMQ_CONFIG_FILES", "conf.d",
                        "RABBITMQ_ADVANCED_CONFIG_FILE", "advanced.config",
                        "RABBITMQ_CONF_ENV_FILE", "rabbitmq-env.conf",
                        "RABBITMQ_ENABLED_PLUGINS_FILE", "enabled_plugins",
                        "RABBITMQ_MNESIA_BASE", "data",
                        "RABBITMQ_LOG_BASE", "log",
                        "RABBITMQ_PID_FILE", "pid")
                .forEach((variable, file) ->
                        env.put(variable, folder.resolve(file).toString()));
    }

    /** The Erlang node name. */
    public String name() {
        return name;
    }

    /** The AMQP port on {@link LoopbackPorts#LOOPBACK}, for the user {@code guest}. */
    public int port() {
        return port;
    }

    public Path logFolder() {
        return folder.resolve("log");
    }

    /** Starts the node, unless it is running, and waits until it has booted. */
    public void start() {
        launch();
        eval("true = rabbit:is_running()");
    }

    /** Starts the node, unless it is running, without waiting. */
    public synchronized void launch() {
        if (run != null) {
            return;
        }
        try {
            Process process = sandbox.start(command);
            run = new Run(process, new ErlangConsole(process));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code kill -9}. */
    public synchronized void kill() {
        Run killed = run;
        run = null;
        if (killed != null) {
            killed.process().destroyForcibly().onExit().join();
        }
    }

    @Override
    public String eval(String expressions) {
        Run current = run;
        if (current == null) {
            throw new IllegalStateException(name + " is not running.");
        }
        return current.console().eval(expressions);
    }
}
