package io.github.amqpcontract.client.topology;

import com.rabbitmq.client.AMQP;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.BrokerWording;
import io.github.amqpcontract.wire.Partitions;
import java.util.Map;
import java.util.Optional;

/** Says what the broker refused to declare, and what to do about it. */
final class RefusalTexts {
    private static final String REPLACE =
            "To change a queue, give the new one another name and replaces() with the old one, and run cli migrate.";

    private RefusalTexts() {}

    static String ofType(Queue queue, String standing) {
        return queue + " differs on the broker: its type is " + standing + " there, and " + queue.type()
                + " in the contract. " + REPLACE;
    }

    static String of(Part part, AMQP.Channel.Close refusal) {
        Optional<BrokerWording.Difference> difference = BrokerWording.difference(refusal);
        if (difference.isPresent()) {
            return part + " differs on the broker: " + difference.get().argument() + " is "
                    + difference.get().theirs() + " there, and "
                    + difference.get().ours()
                    + " in the contract. Match it in the contract, or say existing() if someone else declares it. "
                    + (part instanceof Exchange exchange && !Partitions.isChooser(exchange)
                            ? "To change it, give the new exchange another name."
                            : REPLACE);
        }
        String refused = part + ": " + refusal.getReplyText() + ".";
        if ((part instanceof Queue theirs && theirs.isExisting())
                || (part instanceof Exchange exchange && exchange.isExisting())) {
            return refused + " The contract says existing(), so its owner must declare it first.";
        }
        if (refusal.getReplyCode() == AMQP.ACCESS_REFUSED) {
            String needed = BrokerWording.isAboutRoutingKey(refusal)
                    ? "a topic permission for that key"
                    : permissionsToDeclare(part);
            return refused + " Declaring it takes " + needed + ".";
        }
        // The broker cuts its text at 255 bytes, which a long name can use up.
        return part instanceof Queue queue && refusal.getReplyCode() == AMQP.PRECONDITION_FAILED
                ? refused + " The contract has " + queue.arguments() + "."
                : refused;
    }

    static String of(Part part, AMQP.Connection.Close refusal) {
        if (isTransientQueue(part)) {
            return part + " is transient, and the broker refuses such queues, as RabbitMQ 4.3 does by default. Remove"
                    + " durable(false) from it, or from the queue whose retries or dead letters it holds; autoDelete()"
                    + " and expires() also keep a queue short-lived. Or set"
                    + " deprecated_features.permit.transient_nonexcl_queues = true on the broker. It said: "
                    + refusal.getReplyText().lines().findFirst().orElse("");
        }
        return part + ": the broker closed the connection over it: " + refusal.getReplyText() + ".";
    }

    static boolean isTransientQueue(Part part) {
        return part instanceof Queue queue && !queue.isDurable();
    }

    private static String permissionsToDeclare(Part part) {
        if (part instanceof Queue queue) {
            return configure(queue.name(), queue.arguments(), "x-dead-letter-exchange");
        }
        if (part instanceof Exchange exchange) {
            return configure(exchange.name(), exchange.arguments(), "alternate-exchange");
        }
        Binding binding = (Binding) part;
        String destination = binding.toQueue()
                .map(Queue::name)
                .orElseGet(() -> binding.toExchange().orElseThrow().name());
        return "read on " + Permission.quoted(binding.exchange().name()) + " and write on "
                + Permission.quoted(destination);
    }

    /** An argument that passes messages on to an exchange takes the same rights as doing so by hand. */
    private static String configure(String name, Map<String, Object> arguments, String passesOn) {
        Object target = arguments.get(passesOn);
        return target == null
                ? "configure on " + Permission.quoted(name)
                : "configure and read on " + Permission.quoted(name) + ", and write on "
                        + Permission.quoted(target.toString());
    }
}
