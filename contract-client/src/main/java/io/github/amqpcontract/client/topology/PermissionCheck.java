package io.github.amqpcontract.client.topology;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import io.github.amqpcontract.client.connection.BrokerWording;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.OpenConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.slf4j.LoggerFactory;

/** Finds out which permissions the broker's user lacks. AMQP has no way to ask, so it tries each without effect. */
final class PermissionCheck {
    /** The broker looks at the permission first, and then refuses this argument before it delivers anything. */
    private static final Map<String, Object> NEVER_ACCEPTED = Map.of("x-priority", "only a check of read permission");

    private PermissionCheck() {}

    /**
     * One sentence for each missing permission. Writes are tried on the publishing connection alone, because a broker
     * under an alarm stops reading from any connection that publishes.
     */
    static List<String> missing(
            List<Permission> needed, OpenConnection consuming, OpenConnection publishing, Duration perAnswer)
            throws IOException {
        List<Permission> reads = needed.stream().filter(each -> !each.write()).toList();
        List<Permission> writes = needed.stream().filter(Permission::write).toList();
        List<Permission> missing = new ArrayList<>(refused(reads, consuming, perAnswer));
        missing.addAll(refused(writes, publishing, perAnswer));
        return missing.stream()
                .map(permission -> "The broker's user lacks a permission. Grant " + permission + ".")
                .toList();
    }

    private static List<Permission> refused(List<Permission> needed, OpenConnection connection, Duration perAnswer)
            throws IOException {
        if (needed.isEmpty()) {
            return List.of();
        }
        AnswerWait wait = new AnswerWait(Deadline.in(perAnswer), perAnswer);
        try {
            return wait.run(() -> tryEach(needed, connection, wait), () -> connection.blockedBy() != null);
        } catch (CancellationException blocked) {
            // An alarm must not keep a worker from starting: consuming is what ends it.
            LoggerFactory.getLogger(PermissionCheck.class).warn("Cannot check permissions while the broker is blocked");
            return List.of();
        }
    }

    private static List<Permission> tryEach(List<Permission> needed, OpenConnection connection, AnswerWait wait)
            throws IOException {
        List<Permission> refused = new ArrayList<>();
        try (BrokerCalls calls = new BrokerCalls(connection, wait::answered)) {
            for (Permission permission : needed) {
                calls.attempt(channel -> use(channel, permission))
                        .filter(refusal -> refusal.getReplyCode() == AMQP.ACCESS_REFUSED)
                        // Ours is made up, so a topic permission that refuses it says nothing about real messages.
                        .filter(refusal -> !BrokerWording.isAboutRoutingKey(refusal))
                        .ifPresent(refusal -> refused.add(permission));
            }
        }
        return refused;
    }

    private static void use(Channel channel, Permission permission) throws IOException {
        if (permission.write()) {
            channel.txSelect();
            channel.basicPublish(permission.name(), "", null, new byte[0]);
            channel.txRollback();
        } else {
            channel.basicConsume(permission.name(), false, NEVER_ACCEPTED, new DefaultConsumer(channel));
        }
    }
}
