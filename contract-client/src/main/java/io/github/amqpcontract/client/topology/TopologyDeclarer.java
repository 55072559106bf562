package io.github.amqpcontract.client.topology;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.client.connection.FailureCauses;
import io.github.amqpcontract.client.connection.OpenConnection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One pass of declaring or verifying a topology. It goes on past refusals, so as to list them all. */
final class TopologyDeclarer {
    private static final Pattern DIFFERENCE = Pattern.compile(
            "inequivalent arg '(?<argument>[^']*)' .*: received (?<ours>.*) but current is (?<theirs>.*)");

    private interface Step {
        void run(Channel channel) throws IOException;
    }

    private final OpenConnection session;
    private final Contract contract;
    private final Topology topology;
    private final List<String> refusals = new ArrayList<>();
    private @Nullable Channel channel;

    TopologyDeclarer(OpenConnection session, Contract contract, Topology topology) {
        this.session = session;
        this.contract = contract;
        this.topology = topology;
    }

    /** What the broker refused. Throws only if the connection fails. */
    List<String> run(TopologyMode mode) throws IOException {
        try {
            if (mode == TopologyMode.DECLARE) {
                declare();
            } else if (mode == TopologyMode.VERIFY) {
                verify();
            }
            return refusals;
        } finally {
            if (channel != null) {
                OpenConnection.discard(channel);
            }
        }
    }

    private void declare() throws IOException {
        for (Exchange exchange : topology.exchanges()) {
            attempt(open -> open.exchangeDeclare(
                            exchange.name(),
                            exchange.type(),
                            exchange.isDurable(),
                            exchange.isAutoDelete(),
                            exchange.isInternal(),
                            exchange.arguments()))
                    .ifPresent(refusal -> refusals.add(explain(exchange, refusal)));
        }
        for (Queue queue : topology.queues()) {
            Optional<AMQP.Channel.Close> refusal = attempt(declaring(queue));
            if (refusal.isPresent()) {
                refusals.add(explain(queue, refusal.get()) + typeScriptHint(queue, refusal.get()));
            }
        }
        // The ways to the dead-letter queues come first, so that no message arrives before they exist.
        Comparator<Binding> deadLettersFirst = Comparator.comparing(
                binding -> binding.toQueue().flatMap(Queue::deadLetterExchange).isPresent());
        for (Binding binding :
                topology.bindings().stream().sorted(deadLettersFirst).toList()) {
            attempt(open -> bind(open, binding)).ifPresent(refusal -> refusals.add(explain(binding, refusal)));
        }
    }

    private static Step declaring(Queue queue) {
        return open ->
                open.queueDeclare(queue.name(), queue.isDurable(), false, queue.isAutoDelete(), queue.arguments());
    }

    private static void bind(Channel channel, Binding binding) throws IOException {
        String from = binding.exchange().name();
        if (binding.toQueue().isPresent()) {
            channel.queueBind(binding.toQueue().get().name(), from, binding.key(), binding.arguments());
        } else {
            channel.exchangeBind(binding.toExchange().orElseThrow().name(), from, binding.key(), binding.arguments());
        }
    }

    private void verify() throws IOException {
        for (Exchange exchange : topology.exchanges()) {
            attempt(open -> open.exchangeDeclarePassive(exchange.name()))
                    .ifPresent(refusal -> refusals.add(explain(exchange, refusal)));
        }
        for (Queue queue : topology.queues()) {
            attempt(open -> open.queueDeclarePassive(queue.name()))
                    .ifPresent(refusal -> refusals.add(explain(queue, refusal)));
        }
    }

    /** The queue exists, so declaring it the TypeScript way changes nothing and shows whether that would do. */
    private String typeScriptHint(Queue queue, AMQP.Channel.Close refusal) throws IOException {
        Optional<Queue> theirs = contract.compatibleWithTypeScript().check().getOrThrow().queues().stream()
                .filter(other -> other.name().equals(queue.name()) && !other.equals(queue))
                .findFirst();
        return refusal.getReplyText().contains("inequivalent")
                        && theirs.isPresent()
                        && attempt(declaring(theirs.get())).isEmpty()
                ? " It matches what the TypeScript library declares: contract.compatibleWithTypeScript() would cure this."
                : "";
    }

    private static String explain(Object part, AMQP.Channel.Close refusal) {
        Matcher difference = DIFFERENCE.matcher(refusal.getReplyText());
        if (!difference.find()) {
            // The broker cuts its text at 255 bytes, which a long name can use up.
            String ours = part instanceof Queue queue && refusal.getReplyCode() == AMQP.PRECONDITION_FAILED
                    ? " The contract has " + queue.arguments() + "."
                    : "";
            return part + ": " + refusal.getReplyText() + "." + ours;
        }
        return part + " differs on the broker: " + difference.group("argument") + " is " + difference.group("theirs")
                + " there, and " + difference.group("ours")
                + " in the contract. Match it in the contract, or delete it on the broker once it is empty.";
    }

    private Optional<AMQP.Channel.Close> attempt(Step step) throws IOException {
        if (channel == null) {
            channel = session.openChannel();
        }
        try {
            step.run(channel);
            return Optional.empty();
        } catch (IOException failure) {
            AMQP.Channel.Close refusal = FailureCauses.channelClose(failure).orElseThrow(() -> failure);
            channel = null;
            return Optional.of(refusal);
        }
    }
}
