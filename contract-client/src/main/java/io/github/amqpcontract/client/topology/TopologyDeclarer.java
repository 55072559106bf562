package io.github.amqpcontract.client.topology;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.client.connection.BrokerWording;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.topology.BrokerCalls.Call;
import io.github.amqpcontract.wire.MigrationStep;
import io.github.amqpcontract.wire.Replacement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One pass of declaring or verifying a topology. It goes on past refusals, so as to list them all. */
final class TopologyDeclarer {
    private static final List<Integer> EXCHANGE_AND_QUEUE_CLASSES = List.of(40, 50);

    /**
     * What a pass is to do.
     *
     * @param published the names of the exchanges that a client publishes to
     * @param accepted gets the arguments with which the broker accepted each queue, by its name. Any thread reads it
     */
    record Plan(
            Contract contract,
            Topology topology,
            TopologyMode mode,
            Set<String> published,
            Migrations migrations,
            Map<String, Map<String, Object>> accepted) {
        Plan(Contract contract, Topology topology, TopologyMode mode, Set<String> published, Migrations migrations) {
            this(contract, topology, mode, published, migrations, new ConcurrentHashMap<>());
        }

        boolean declares() {
            return mode == TopologyMode.DECLARE || mode == TopologyMode.DECLARE_EXCHANGES;
        }
    }

    /** The broker closed the whole connection over this part, which ends the pass. */
    static final class ConnectionRefusal extends IOException {
        private static final long serialVersionUID = 1;

        final transient Part part;

        ConnectionRefusal(Part part, AMQP.Connection.Close refusal) {
            super(RefusalTexts.of(part, refusal));
            this.part = part;
        }
    }

    private final BrokerCalls calls;
    private final Plan plan;
    private final Predicate<Part> skipped;
    private final List<String> refusals = new ArrayList<>();
    private final Set<String> differing = new HashSet<>();
    private boolean deniedQueue;
    private @Nullable Topology typeScript;

    TopologyDeclarer(BrokerCalls calls, Plan plan, Predicate<Part> skipped) {
        this.calls = calls;
        this.plan = plan;
        this.skipped = skipped;
    }

    /** What the broker refused. Throws only if the connection ends. */
    List<String> run() throws IOException {
        if (plan.mode() == TopologyMode.DECLARE) {
            declareAll();
        } else if (plan.mode() == TopologyMode.DECLARE_EXCHANGES) {
            declarePublished();
        } else if (plan.mode() == TopologyMode.VERIFY) {
            verifyAll();
        }
        return refusals;
    }

    private void declareAll() throws IOException {
        for (Exchange exchange : plan.topology().exchanges()) {
            if (exchange.isExisting()) {
                verify(exchange);
            } else {
                attempt(exchange, declaring(exchange)).ifPresent(refusal -> refused(exchange, refusal));
            }
        }
        for (Queue queue : plan.topology().queues()) {
            if (queue.isExisting()) {
                verify(queue);
            } else {
                declare(queue);
            }
        }
        Set<Binding> notYet = new HashSet<>();
        for (MigrationWatch watch : plan.migrations().all()) {
            declareReplaced(watch);
            if (!watch.step().isAtLeast(MigrationStep.SWITCHED)) {
                notYet.addAll(watch.replacement().entrances());
            }
        }
        // The ways to the dead-letter queues come first, so that no message arrives before they exist.
        Comparator<Binding> deadLettersFirst = Comparator.comparing(
                binding -> binding.toQueue().flatMap(Queue::deadLetterExchange).isPresent());
        for (Binding binding :
                plan.topology().bindings().stream().sorted(deadLettersFirst).toList()) {
            if (!notYet.contains(binding)) {
                declare(binding);
            }
        }
        for (MigrationWatch watch : plan.migrations().all()) {
            bindReplaced(watch);
        }
        if (deniedQueue) {
            refusals.add("To leave the queues to someone else, use TopologyMode.VERIFY, or DECLARE_EXCHANGES for a"
                    + " client.");
        }
    }

    /** The old queues are taken as they stand, since they may be an earlier release's or TypeScript's. */
    private void declareReplaced(MigrationWatch watch) throws IOException {
        if (watch.refresh(calls) == MigrationStep.RETIRED) {
            return;
        }
        Replacement replacement = watch.replacement();
        for (Exchange exchange : replacement.oldExchanges()) {
            attempt(exchange, declaring(exchange)).ifPresent(refusal -> refused(exchange, refusal));
        }
        for (Queue queue : replacement.oldQueues()) {
            if (!queue.isExisting()) {
                declareAccepted(
                                plan.topology(),
                                queue,
                                accepted -> plan.accepted().put(queue.name(), accepted))
                        .filter(refusal -> refusal.getReplyCode() != AMQP.PRECONDITION_FAILED)
                        .ifPresent(refusal -> refused(queue, refusal));
            }
        }
        for (Binding binding : replacement.oldBindings()) {
            declare(binding);
        }
    }

    /** It asks before each binding, because one that came back after the switch would let later messages overtake. */
    private void bindReplaced(MigrationWatch watch) throws IOException {
        for (Binding binding : watch.replacement().oldEntrances()) {
            if (watch.step() == MigrationStep.WAITING && watch.refresh(calls) == MigrationStep.WAITING) {
                declare(binding);
            }
        }
    }

    /** An internal exchange that differs routes by another plan, such as another count of partitions. */
    private void declare(Binding binding) throws IOException {
        if (!differing.contains(binding.exchange().name())) {
            attempt(binding, channel -> bind(channel, binding)).ifPresent(refusal -> refused(binding, refusal));
        }
    }

    private void declare(Queue queue) throws IOException {
        AMQP.Channel.Close refusal = declareAccepted(
                        plan.topology(), queue, arguments -> plan.accepted().put(queue.name(), arguments))
                .orElse(null);
        if (refusal != null) {
            deniedQueue |= refusal.getReplyCode() == AMQP.ACCESS_REFUSED;
            boolean differs = BrokerWording.difference(refusal).isPresent();
            Optional<String> type = StandingType.ifAnother(calls, queue, refusal);
            String text = type.isPresent() ? RefusalTexts.ofType(queue, type.get()) : RefusalTexts.of(queue, refusal);
            refusals.add(text + (differs ? typeScriptHint(queue) : ""));
        }
    }

    /** Tries each form in which the queue may stand. If it stands in none, this gives the refusal that says most. */
    private Optional<AMQP.Channel.Close> declareAccepted(
            Topology topology, Queue queue, Consumer<Map<String, Object>> onAccepted) throws IOException {
        Optional<AMQP.Channel.Close> telling = Optional.empty();
        for (Map<String, Object> arguments : DeliveryLimits.forms(topology, queue, calls.brokerVersion())) {
            Optional<AMQP.Channel.Close> refusal = attempt(queue, declaring(queue, arguments));
            if (refusal.isEmpty()) {
                onAccepted.accept(arguments);
            }
            // The forms differ only in their limit, so no other form cures another refusal.
            if (refusal.filter(DeliveryLimits::isAboutTheLimit).isEmpty()) {
                return refusal;
            }
            telling = telling.or(() -> refusal);
        }
        return telling;
    }

    /** A user who may only write to an exchange can publish all the same, once someone else has declared it. */
    private void declarePublished() throws IOException {
        // The topology leaves out the exchanges that the broker has of itself.
        for (Exchange exchange : plan.topology().exchanges()) {
            if (!plan.published().contains(exchange.name())) {
                continue;
            }
            if (exchange.isExisting()) {
                verify(exchange);
                continue;
            }
            AMQP.Channel.Close refusal = attempt(exchange, declaring(exchange)).orElse(null);
            if (refusal != null
                    && (refusal.getReplyCode() != AMQP.ACCESS_REFUSED
                            || absence(exchange, channel -> channel.exchangeDeclarePassive(exchange.name()))
                                    .isPresent())) {
                refused(exchange, refusal);
            }
        }
    }

    private void verifyAll() throws IOException {
        for (Exchange exchange : plan.topology().exchanges()) {
            verify(exchange);
        }
        for (Queue queue : plan.topology().queues()) {
            verify(queue);
        }
    }

    private void verify(Exchange exchange) throws IOException {
        absence(exchange, channel -> channel.exchangeDeclarePassive(exchange.name()))
                .ifPresent(refusal -> refused(exchange, refusal));
    }

    private void verify(Queue queue) throws IOException {
        absence(queue, channel -> channel.queueDeclarePassive(queue.name()))
                .ifPresent(refusal -> refused(queue, refusal));
    }

    /** From RabbitMQ 4.2.6 even looking takes a permission. What this user may not see is not thereby missing. */
    private Optional<AMQP.Channel.Close> absence(Part part, Call look) throws IOException {
        return attempt(part, look).filter(refusal -> refusal.getReplyCode() != AMQP.ACCESS_REFUSED);
    }

    static Call declaring(Exchange exchange) {
        return channel -> channel.exchangeDeclare(
                exchange.name(),
                exchange.type(),
                exchange.isDurable(),
                exchange.isAutoDelete(),
                exchange.isInternal(),
                exchange.arguments());
    }

    static Call declaring(Queue queue, Map<String, Object> arguments) {
        return channel -> channel.queueDeclare(queue.name(), queue.isDurable(), false, queue.isAutoDelete(), arguments);
    }

    private static void bind(Channel channel, Binding binding) throws IOException {
        String from = binding.exchange().name();
        if (binding.toQueue().isPresent()) {
            channel.queueBind(binding.toQueue().get().name(), from, binding.key(), binding.arguments());
        } else {
            channel.exchangeBind(binding.toExchange().orElseThrow().name(), from, binding.key(), binding.arguments());
        }
    }

    /** The queue exists, so declaring it the TypeScript way changes nothing and shows whether that would do. */
    private String typeScriptHint(Queue queue) throws IOException {
        if (typeScript == null) {
            typeScript = plan.contract()
                    .compatibleWithTypeScript()
                    .check()
                    .<Topology>match(checked -> checked, error -> plan.topology(), defect -> plan.topology());
        }
        Queue theirs = typeScript.queues().stream()
                .filter(each -> each.name().equals(queue.name()))
                .findFirst()
                .orElse(queue);
        return !theirs.equals(queue)
                        && declareAccepted(typeScript, theirs, arguments -> {}).isEmpty()
                ? " It matches what the TypeScript library declares: contract.compatibleWithTypeScript() would cure this."
                : "";
    }

    private void refused(Part part, AMQP.Channel.Close refusal) {
        refusals.add(RefusalTexts.of(part, refusal));
        if (part instanceof Exchange exchange
                && exchange.isInternal()
                && BrokerWording.difference(refusal).isPresent()) {
            differing.add(exchange.name());
        }
    }

    private Optional<AMQP.Channel.Close> attempt(Part part, Call call) throws IOException {
        try {
            return skipped.test(part) ? Optional.empty() : calls.attempt(call);
        } catch (IOException failure) {
            AMQP.Connection.Close close = FailureCauses.connectionClose(failure)
                    .filter(reason -> EXCHANGE_AND_QUEUE_CLASSES.contains(reason.getClassId()))
                    .orElseThrow(() -> failure);
            throw new ConnectionRefusal(part, close);
        }
    }
}
