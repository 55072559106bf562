package io.github.amqpcontract.migrate.steps;

import com.rabbitmq.client.Connection;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.client.topology.BrokerCalls;
import io.github.amqpcontract.tools.management.ManagementReader;
import io.github.amqpcontract.wire.Sendable;
import io.github.amqpcontract.wire.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one run has open, and what it has to tell. For one thread. */
public final class MigrationSession implements AutoCloseable {
    final Connection connection;
    final BrokerCalls calls;
    final ManagementReader management;

    private final Connections connections;
    private final Consumer<String> progress;
    private final List<String> steps = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<Queue, String> lastLines = new HashMap<>();
    private @Nullable Client publisher;

    public MigrationSession(
            Connections connections, PlainChannel channel, ManagementReader management, Consumer<String> progress) {
        this.connection = channel.channel().getConnection();
        this.calls = new BrokerCalls(connection);
        this.management = management;
        this.connections = connections;
        this.progress = progress;
    }

    /** As any client does at its start, so that the new queues exist before anything is routed to them. */
    public void declare(Contract contract) throws IOException {
        require(Client.builder(contract).connections(connections).connect()).close();
    }

    /** Publishes in order, and returns once the broker has confirmed all. */
    void publish(List<Encoded> messages) throws IOException {
        if (publisher == null) {
            publisher = require(Client.builder(Contract.of())
                    .connections(connections)
                    .topology(TopologyMode.NONE)
                    .limits(Sendable.WIDEST)
                    .connect());
        }
        for (var confirm : messages.stream().map(publisher::publishAsync).toList()) {
            var unused = require(confirm.join());
        }
    }

    private static <T> T require(Result<T, ?> result) throws IOException {
        if (result instanceof Result.Defect<T, ?> defect) {
            throw new IOException(defect.cause().getMessage(), defect.cause());
        }
        if (result instanceof Result.Err<T, ?> failed) {
            throw new IOException(String.valueOf(failed.error()));
        }
        return result.getOrThrow();
    }

    void done(String step) {
        steps.add(Text.printable(step));
        progress.accept(Text.printable(step));
    }

    void note(String note) {
        notes.add(Text.printable(note));
    }

    /** A wait says the same thing over and over, and that is passed on once. */
    void say(Queue about, String line) {
        if (!line.equals(lastLines.put(about, line))) {
            progress.accept(Text.printable(line));
        }
    }

    public List<String> steps() {
        return steps;
    }

    public List<String> notes() {
        return notes;
    }

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    @Override
    public void close() {
        calls.close();
        if (publisher != null) {
            publisher.close();
        }
    }
}
