package io.github.amqpcontract.cli;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.dlq.DeadLetterQueue;
import io.github.amqpcontract.dlq.Selection;
import io.github.amqpcontract.migrate.Migration;
import io.github.amqpcontract.tools.ManagementApi;
import io.github.amqpcontract.tools.management.ManagementReader;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;

/** A virtual host with the management API, and the processes and traffic of a system that is being migrated. */
abstract class MigrationBench {
    public record Entry(String account, int number) {}

    final ManagementNode node = ManagementNode.get();
    final String host = node.newVirtualHost();
    final String uri = node.uri(host);
    final ManagementApi api = ManagementApi.at(node.url()).virtualHost(host);
    final Connections connections = Connections.builder().uri(uri).build();

    /** Every successful attempt, in the order of their ends. */
    final List<Entry> handled = new CopyOnWriteArrayList<>();

    final Handler<Entry> record = delivery -> {
        handled.add(delivery.payload());
        return Result.ok();
    };

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    /** Publishes numbered entries on seven accounts, one after the other, until it is stopped. */
    final class Traffic implements AutoCloseable {
        private final AtomicBoolean stopped = new AtomicBoolean();
        private final CompletableFuture<List<Entry>> sent;

        Traffic(Client client, String accounts, Function<Entry, Outgoing<?>> message) {
            sent = CompletableFuture.supplyAsync(
                    () -> {
                        List<Entry> all = new ArrayList<>();
                        while (!stopped.get()) {
                            Entry entry = new Entry(accounts + all.size() % 7, all.size());
                            client.publish(message.apply(entry)).getOrThrow();
                            all.add(entry);
                            LockSupport.parkNanos(ofMillis(20).toNanos());
                        }
                        return all;
                    },
                    work -> new Thread(work).start());
            open.push(this);
        }

        /** Throws if any publish has failed. */
        @CanIgnoreReturnValue
        List<Entry> stop() {
            stopped.set(true);
            return sent.join();
        }

        @Override
        public void close() {
            stop();
        }
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }

    @CanIgnoreReturnValue
    Worker start(Worker.Builder builder) {
        Worker worker = builder.uri(uri).start().getOrThrow();
        open.push(worker);
        return worker;
    }

    Client client(Contract contract, TopologyMode mode) {
        Client client =
                Client.builder(contract).uri(uri).topology(mode).connect().getOrThrow();
        open.push(client);
        return client;
    }

    Channel channel() throws Exception {
        Connection connection = node.connect(host);
        open.push(connection);
        return connection.createChannel();
    }

    Migration migration(Contract contract) {
        return Migration.of(contract, connections, api);
    }

    void replay(String deadLetterQueue) {
        DeadLetterQueue.of(connections, deadLetterQueue).replay(Selection.all()).getOrThrow();
    }

    long depth(String queue) throws Exception {
        try (Connection connection = node.connect(host)) {
            return connection.createChannel().messageCount(queue);
        }
    }

    /** The names of the {@code queues} or {@code exchanges}. */
    Set<String> names(String collection) {
        return ManagementReader.read(api, reader -> reader.named(collection, Set.of(), name -> true))
                .getOrThrow()
                .keySet();
    }

    void assertEachHandledOnceInItsAccountsOrder(List<Entry> sent) {
        eventually(() -> assertThat(Set.copyOf(handled).containsAll(sent)).isTrue());
        assertThat(byAccount(handled)).containsAllEntriesOf(byAccount(sent));
    }

    private static Map<String, List<Entry>> byAccount(List<Entry> entries) {
        return entries.stream().collect(Collectors.groupingBy(Entry::account));
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await().atMost(ofSeconds(90)).pollInterval(ofMillis(100)).untilAsserted(assertion);
    }
}
