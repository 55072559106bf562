package io.github.amqpcontract.client.topology;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.wire.BrokerQueues;
import io.github.amqpcontract.wire.DelayLevels;
import io.github.amqpcontract.wire.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A right that a running process can come to use: to read from a queue, or to write to an exchange.
 *
 * @param name the queue's or the exchange's
 * @param purpose completes "to ..."
 */
record Permission(boolean write, String name, String purpose) {
    static Permission read(String queue, String purpose) {
        return new Permission(false, queue, purpose);
    }

    static Permission write(String exchange, String purpose) {
        return new Permission(true, exchange, purpose);
    }

    static List<Permission> toPublish(List<Route<?>> routes) {
        return distinct(routes.stream()
                .flatMap(route -> Stream.concat(
                        Stream.of(write(route.exchange().name(), "publish " + route)),
                        DelayLevels.of(route).map(levels -> write(levels.entrance(), "delay " + route)).stream()))
                .toList());
    }

    /** {@code retriedWithoutCopies} names the queues whose retries this worker never publishes. */
    static List<Permission> toHandle(
            Topology topology, Migrations migrations, List<Source<?>> sources, Set<String> retriedWithoutCopies) {
        Set<Object> requests = topology.rpcs().stream().map(Rpc::requests).collect(Collectors.toSet());
        List<Permission> all = new ArrayList<>();
        for (Source<?> source : sources) {
            Queue queue = source.queue();
            boolean copies = !retriedWithoutCopies.contains(queue.name());
            boolean replies = requests.contains(source);
            all.addAll(toConsume(queue, copies, replies));
            migrations
                    .underWay(queue)
                    .ifPresent(watch -> all.addAll(toConsume(watch.replacement().old(), copies, replies)));
        }
        return distinct(all);
    }

    private static List<Permission> toConsume(Queue queue, boolean copiesRetries, boolean replies) {
        List<Permission> all = new ArrayList<>();
        List<Queue> lasting = BrokerQueues.standingFor(queue);
        lasting.forEach(each -> all.add(read(each.name(), "consume it")));
        if (queue.retry().maxRetries() > 0 && !queue.isStream() && lasting.contains(queue) && copiesRetries) {
            all.add(write("", "publish the retries of " + queue));
        }
        if (replies) {
            all.add(write("", "reply to the requests in " + queue));
        }
        queue.deadLetterExchange()
                .map(Exchange::name)
                .ifPresent(exchange -> all.add(write(exchange, "publish the dead letters of " + queue)));
        return all;
    }

    /** Keeps the first purpose of each. */
    private static List<Permission> distinct(List<Permission> all) {
        Set<Permission> seen = new HashSet<>();
        return all.stream()
                .filter(permission -> seen.add(new Permission(permission.write, permission.name, "")))
                .toList();
    }

    /** A queue's or an exchange's name, as permissions spell it. */
    static String quoted(String name) {
        return "\"" + (name.isEmpty() ? "amq.default" : name) + "\"";
    }

    @Override
    public String toString() {
        return Text.printable((write ? "write on exchange " : "read on queue ") + quoted(name) + ", to " + purpose);
    }
}
