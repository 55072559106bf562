package io.github.amqpcontract.client.topology;

import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.DirectAddress;
import io.github.amqpcontract.wire.History;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Replacement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The queues of one client's or worker's contract that replace others, and how far each has come. Thread-safe. */
public final class Migrations {
    private final Topology topology;
    private final List<MigrationWatch> watches;

    /** By the old name and the new, for the queues that commands address directly. */
    private final Map<String, MigrationWatch> addressed = new HashMap<>();

    Migrations(Topology topology, boolean declares) {
        this.topology = topology;
        this.watches = Replacement.in(topology).stream()
                .map(replacement -> new MigrationWatch(replacement, declares))
                .toList();
        for (MigrationWatch watch : watches) {
            if (!watch.replacement().directCommands().isEmpty()) {
                Replacement.namesOf(watch.replacement().queue()).forEach(name -> addressed.put(name, watch));
            }
        }
    }

    List<MigrationWatch> all() {
        return watches;
    }

    /** Empty if the queue replaces none, or there is nothing left of that one to consume. */
    public Optional<MigrationWatch> underWay(Queue queue) {
        return watches.stream()
                .filter(watch -> watch.replacement().queue().equals(queue) && watch.step() != MigrationStep.RETIRED)
                .findFirst();
    }

    /** A message that goes straight to a replaced queue or to its successor, addressed to the one whose turn it is. */
    public Encoded addressed(Encoded message) {
        if (addressed.isEmpty() && !message.exchange().isEmpty()) {
            return message;
        }
        String given = DirectAddress.of(message).orElse(null);
        if (given == null) {
            return message;
        }
        String known = History.text(message, Replacement.REPLACED_BY)
                .filter(name -> addressed.containsKey(name)
                        || topology.contractQueue(name).isPresent())
                .orElse(given);
        MigrationWatch watch = addressed.get(known);
        String queue = watch == null ? known : inUse(watch).name();
        return queue.equals(given) && !message.headers().containsKey(Replacement.REPLACED_BY)
                ? message
                : DirectAddress.to(queue, message);
    }

    /** For a message that was {@link #addressed} and has waited since. It keeps its exchange, and so its channel. */
    public Encoded addressedAgain(Encoded message) {
        return watchOf(message) == null ? message : addressed(message);
    }

    /**
     * How long the confirm of this message is kept from its publisher, if that is above zero. Processes turn to the new queue at
     * slightly different times. A message that another one sent to the old queue because of this confirm would overtake this one.
     */
    public long nanosToHoldConfirm(Encoded message) {
        MigrationWatch watch = watchOf(message);
        return watch == null ? 0 : watch.nanosUntilAllKnow();
    }

    private @Nullable MigrationWatch watchOf(Encoded message) {
        return addressed.isEmpty() || !message.exchange().isEmpty() ? null : addressed.get(message.routingKey());
    }

    private static Queue inUse(MigrationWatch watch) {
        return watch.step() == MigrationStep.WAITING
                ? watch.replacement().old()
                : watch.replacement().queue();
    }
}
