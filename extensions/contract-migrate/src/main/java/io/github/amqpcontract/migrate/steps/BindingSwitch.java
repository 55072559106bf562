package io.github.amqpcontract.migrate.steps;

import io.github.amqpcontract.Binding;
import io.github.amqpcontract.tools.management.BrokerBinding;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Moves all of the old queue's bindings to the new queue in one instant, so that each message reaches exactly one of the two.
 * Moved one by one, a message on the second binding could reach the old queue after one on the first had reached only the new.
 *
 * <p>The bindings first go to an exchange, the fork, which leads to the old queue. The broker puts a message in a queue once,
 * however many ways lead there, so that changes nothing. The fork's alternate exchange leads to the new queue. Unbinding the old
 * queue from the fork is then the switch. Afterwards the new queue is bound in the ordinary way, and both exchanges go.
 */
final class BindingSwitch {
    /** The broker reads a message's bindings one exchange at a time, so a way is opened this long before another closes. */
    private static final Duration ROUTING = Duration.ofMillis(250);

    private final MigrationSession session;
    private final Replacement replacement;
    private final BindingEnd old;
    private final BindingEnd successor;
    private final BindingEnd fork;
    private final String onward;

    BindingSwitch(MigrationSession session, Replacement replacement) {
        this.session = session;
        this.replacement = replacement;
        this.old = BindingEnd.of(replacement.old());
        this.successor = BindingEnd.of(replacement.queue());
        this.fork = new BindingEnd(false, replacement.name("fork"));
        this.onward = replacement.name("onward");
    }

    /** The bindings that have yet to reach the new queue by themselves. */
    List<BrokerBinding> toMove(OldParts parts) {
        List<BrokerBinding> all = new ArrayList<>(parts.entrances());
        parts.bindings().stream().filter(fork::isEndOf).forEach(all::add);
        return all;
    }

    boolean isUnfinished(OldParts parts) {
        return !toMove(parts).isEmpty() || parts.exchanges().contains(onward);
    }

    /** Leads everything through the fork. */
    void gather(OldParts parts) throws IOException, InterruptedException {
        session.calls.require(channel -> {
            channel.exchangeDeclare(onward, "fanout", true, false, true, Map.of());
            successor.bind(channel, onward, "", Map.of());
            channel.exchangeDeclare(
                    fork.name(), "fanout", true, false, true, Map.of(Arguments.ALTERNATE_EXCHANGE, onward));
            // A fork that is in use and does not lead to the old queue has been switched by an earlier run.
            if (parts.bindings().stream().noneMatch(fork::isEndOf)
                    && !parts.entrances().isEmpty()) {
                old.bind(channel, fork.name(), "", Map.of());
            }
        });
        move(parts.entrances(), fork);
    }

    void flip() throws IOException {
        session.calls.require(channel -> old.unbind(channel, fork.name(), "", Map.of()));
    }

    /** After the flip. It also takes away the bindings that an earlier release has given the old queue since. */
    void finish(OldParts parts) throws IOException, InterruptedException {
        for (Binding binding : replacement.entrances()) {
            session.calls.require(channel -> successor.bindLike(channel, BindingEntry.of(binding)));
        }
        move(toMove(parts), successor);
        Replacement undone = new Replacement(replacement.topology(), replacement.old(), replacement.queue());
        session.calls.require(channel -> {
            // If this undoes a replacement, its record would let a later one skip every step.
            for (MigrationStep step : MigrationStep.values()) {
                channel.exchangeDelete(undone.record(step).name());
            }
            channel.exchangeDelete(fork.name());
            channel.exchangeDelete(onward);
        });
    }

    private void move(List<BrokerBinding> bindings, BindingEnd target) throws IOException, InterruptedException {
        List<BrokerBinding> standing = BrokerBinding.read(session.management);
        boolean opened = false;
        for (BrokerBinding binding : bindings) {
            if (standing.stream().noneMatch(other -> target.isEndOf(other) && isAlike(other, binding))) {
                session.calls.require(channel -> target.bindLike(channel, binding.entry()));
            }
            opened |= !target.equals(successor) || fork.isEndOf(binding);
        }
        Thread.sleep(opened ? ROUTING.toMillis() : 0);
        for (BrokerBinding binding : bindings) {
            BindingEntry entry = binding.entry();
            session.calls.require(channel ->
                    BindingEnd.of(entry).unbind(channel, entry.exchange(), entry.key(), BindingEnd.arguments(entry)));
        }
        // AMQP finds a binding only by its arguments' exact types, which the management API does not show.
        for (BrokerBinding left : BrokerBinding.read(session.management)) {
            if (bindings.contains(left) && !left.entry().arguments().isEmpty()) {
                session.management.unbind(left);
            }
        }
    }

    static boolean isAlike(BrokerBinding one, BrokerBinding other) {
        return one.source().equals(other.source())
                && one.entry().filter().equals(other.entry().filter());
    }
}
