package io.github.amqpcontract.migrate.steps;

import com.rabbitmq.client.AMQP;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.topology.MigrationRecord;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Partitions;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what must be put right before a queue is switched over. Each reason is a sentence about the old queue. */
record MigrationObstacles(MigrationSession session, Replacement replacement) {
    /** The broker takes a moment to drop the connection of a run that was killed. */
    private static final Duration FOR_THE_LOCK = Duration.ofSeconds(2);

    /** The management API gathers its figures every five seconds, unless it was told otherwise. */
    private static final Duration FOR_THE_LISTING = Duration.ofSeconds(70);

    private static final long POLL_MILLIS = 250;

    /** Keeps other runs away until this one's connection ends. Two at once could switch the bindings back. */
    Optional<String> lock() throws IOException, InterruptedException {
        String name = replacement.name("lock");
        Deadline deadline = Deadline.in(FOR_THE_LOCK);
        while (true) {
            AMQP.Channel.Close refusal = session.calls
                    .attempt(channel ->
                            channel.queueDeclare(name, false, true, false, Map.of("x-queue-type", "classic")))
                    .orElse(null);
            if (refusal != null && refusal.getReplyCode() != AMQP.RESOURCE_LOCKED) {
                throw new IOException(refusal.getReplyText());
            }
            if (refusal == null && !session.management.details("queues", name).isMissingNode()) {
                return Optional.empty();
            }
            if (deadline.hasPassed()) {
                return Optional.of(
                        refusal == null
                                ? "is not on the broker and virtual host that the management API shows. Give the URL of the same."
                                : "is being migrated by another run. Let that end, or stop it.");
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    List<String> find(OldParts parts, boolean retires) throws IOException, InterruptedException {
        MigrationStep step = new MigrationRecord(session.calls, replacement).step();
        if (step == MigrationStep.WAITING && parts.consumed().isEmpty()) {
            return List.of(
                    "is not in the virtual host that the management API shows. Give the URL of the same broker.");
        }
        List<String> found = new ArrayList<>();
        strangers(parts, step).ifPresent(found::add);
        unfinishedForerunners(parts)
                .forEach(name -> found.add("has not finished taking over from queue \"" + name
                        + "\". Migrate that first, with the contract that said so."));
        if (!retires && !replacement.isAddressedDirectly() && !parts.consumed().isEmpty()) {
            parts.otherSendersByName()
                    .forEach(
                            name -> found.add(
                                    "gets the dead letters of queue \"" + name
                                            + "\" by its name, which would lead nowhere. Change that queue first, or retire the old one all the same."));
        }
        return found;
    }

    private Optional<String> strangers(OldParts parts, MigrationStep step) throws IOException, InterruptedException {
        Deadline deadline = Deadline.in(FOR_THE_LISTING);
        while (true) {
            OldConsumers consumers = OldConsumers.read(session, replacement, parts.consumed());
            if (!consumers.strangers().isEmpty()) {
                return Optional.of("has consumers that do not know " + replacement.queue() + ", on "
                        + String.join(", ", consumers.strangers())
                        + ". Deploy the contract that says replaces() to them, or stop them.");
            }
            // Later on, workers come and go by design.
            if (consumers.areAllListed() || step != MigrationStep.WAITING) {
                return Optional.empty();
            }
            if (deadline.hasPassed()) {
                return Optional.of("has consumers that the management API does not list, so they may not know "
                        + replacement.queue() + ". Turn on its metrics collector, or stop the consumers.");
            }
            session.say(
                    replacement.old(),
                    "Waiting for the management API to list the consumers of " + replacement.old() + ".");
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** The queues that the old one was to replace, that still stand, and that have not been retired. */
    private Stream<String> unfinishedForerunners(OldParts parts) {
        String prefix = Replacement.prefixOf(replacement.old());
        return Stream.concat(parts.exchanges().stream(), parts.queues().keySet().stream())
                .filter(name -> name.startsWith(prefix) && name.lastIndexOf('.') > prefix.length())
                .map(name -> name.substring(prefix.length(), name.lastIndexOf('.')))
                .distinct()
                .filter(name -> !name.equals(replacement.queue().name()) || isHalfway(parts, prefix + name))
                .filter(name ->
                        parts.queues().containsKey(name) || parts.queues().containsKey(Partitions.queueName(name, 0)))
                .filter(name -> !parts.exchanges().contains(prefix + name + "." + MigrationStep.RETIRED.label()));
    }

    /** Going back needs no retirement, but the bindings and the backlog must be with one of the two queues. */
    private static boolean isHalfway(OldParts parts, String stem) {
        return parts.exchanges().contains(stem + "." + MigrationStep.BEGUN.label())
                && !parts.exchanges().contains(stem + "." + MigrationStep.DRAINED.label());
    }
}
