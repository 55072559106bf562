package io.github.amqpcontract.testkit;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The clients and workers that a test left to the testkit to close. Thread-safe. */
final class OpenServices {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final List<Worker> workers = new CopyOnWriteArrayList<>();
    private final List<Client> clients = new CopyOnWriteArrayList<>();

    Worker add(Worker worker) {
        workers.add(worker);
        return worker;
    }

    Client add(Client client) {
        clients.add(client);
        return client;
    }

    /** Workers go first, as their handlers may be using the clients. */
    void close() {
        closeAll(workers.stream().<Runnable>map(worker -> worker::close).toList());
        closeAll(clients.stream().<Runnable>map(client -> client::close).toList());
    }

    /** A stuck handler must not cost every test a drain timeout: an interrupt cuts the wait short. */
    private static void closeAll(List<Runnable> closers) {
        List<Thread> threads = closers.stream()
                .map(closer -> new Thread(closer, "amqp-testkit-close"))
                .toList();
        for (Thread thread : threads) {
            thread.setDaemon(true);
            thread.start();
        }
        join(threads);
        threads.forEach(Thread::interrupt);
        join(threads);
    }

    private static void join(List<Thread> threads) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try {
            for (Thread thread : threads) {
                NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
