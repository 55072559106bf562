package io.github.amqpcontract.testkit;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.watch.Watch;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Hears what a test's services start with and publish. Thread-safe. */
record TestTraffic(CopyOnWriteArrayList<Topology> topologies, PublishedMessages published, TimedMessages timed)
        implements Watch.Listener {

    TestTraffic() {
        this(new CopyOnWriteArrayList<>(), new PublishedMessages(), new TimedMessages());
    }

    @Override
    public void starting(Topology topology) {
        if (topologies.addIfAbsent(topology)) {
            timed.learn(topology);
        }
    }

    @Override
    public Runnable publishing(Encoded message) {
        return publishing(message, false);
    }

    /** {@code unchecked} is as for {@link PublishedMessages#add}. */
    Runnable publishing(Encoded message, boolean unchecked) {
        Runnable recorded = published.add(message, unchecked);
        Runnable entered = timed.entering(message);
        return () -> {
            recorded.run();
            entered.run();
        };
    }

    /** The routes of all contracts so far. */
    List<Route<?>> routes() {
        return topologies.stream()
                .flatMap(topology -> topology.routes().stream())
                .toList();
    }
}
