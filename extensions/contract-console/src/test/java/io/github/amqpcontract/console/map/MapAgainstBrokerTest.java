package io.github.amqpcontract.console.map;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.console.message.RouteDeliveries;
import io.github.amqpcontract.console.message.RouteNames;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Generates contracts, publishes every kind of message that each route can have, and sees where RabbitMQ puts them. */
@AmqpTest
class MapAgainstBrokerTest {
    private static final int CONTRACTS = Integer.getInteger("map.contracts", 25);
    private static final List<String> PATTERNS = List.of("#", "a.*", "*.b", "a.a", "a.b", "b.b", "#.a", "b.#", "a");
    private static final List<String> KEYS = List.of("a.a", "a.b", "b.b", "a");
    private static final List<String> TEMPLATES = List.of("a.{one}", "{one}.b", "{one}.{two}", "a.b", "b.a", "{one}");

    /** The last is in no binding. */
    private static final List<String> WORDS = List.of("a", "b", "z");

    record TwoWords(String one, String two) {}

    @Test
    void theMapAndTheReceiversAgreeWithWhereTheBrokerDelivers(TestBroker broker) throws Exception {
        Channel channel = broker.channel();
        channel.confirmSelect();
        Set<String> conditions = new HashSet<>();
        int checked = 0;
        for (int seed = 0; checked < CONTRACTS; seed++) {
            Contract contract = generate(seed);
            if (contract.check().isOk()) {
                checked++;
                broker.declare(contract);
                Topology topology = contract.check().getOrThrow();
                for (Route<?> route : topology.routes()) {
                    conditions.addAll(compare(topology, route, channel, "seed " + seed + ", " + route));
                }
            }
        }

        assertThat(conditions).as("the kinds of case that were generated").contains("", "only", "except", "depending");
    }

    /** Gives the first word of each receiver's condition. */
    private static List<String> compare(Topology topology, Route<?> route, Channel channel, String which)
            throws Exception {
        int sent = publishEveryKind(route, channel);
        Map<String, Integer> delivered = new HashMap<>();
        for (Queue queue : topology.contractQueues()) {
            delivered.put(queue.name(), channel.queuePurge(queue.name()).getMessageCount());
        }
        delivered.values().removeIf(count -> count == 0);
        List<RouteDeliveries.ReceivingQueue> receivers = new RouteDeliveries(topology).receivers(route);
        String start = GraphNode.routeId(new RouteNames(topology).id(route));
        ContractGraph graph = new ContractGraph(topology);
        Set<String> drawn = graph.flows().stream()
                .filter(flow -> flow.get(0).from().equals(start))
                .flatMap(List::stream)
                .map(ContractGraph.Link::to)
                .filter(id -> id.startsWith("queue:"))
                .map(id -> id.substring("queue:".length()))
                .collect(Collectors.toSet());

        assertThat(drawn).as(which).containsAll(delivered.keySet());
        assertThat(receivers.stream().map(RouteDeliveries.ReceivingQueue::queue))
                .as(which)
                .hasSameElementsAs(drawn);
        for (RouteDeliveries.ReceivingQueue receiver : receivers) {
            int count = delivered.getOrDefault(receiver.queue(), 0);
            if (receiver.condition().isEmpty()) {
                assertThat(count).as("%s, %s", which, receiver).isEqualTo(sent);
            } else if (!receiver.condition().contains("depending")) {
                assertThat(count).as("%s, %s", which, receiver).isBetween(1, sent - 1);
            }
        }
        return receivers.stream().map(each -> each.condition().split(" ", 2)[0]).toList();
    }

    private static int publishEveryKind(Route<?> route, Channel channel) throws Exception {
        Set<String> keys = WORDS.stream()
                .flatMap(one -> WORDS.stream()
                        .map(two -> route.routingKey().replace("{one}", one).replace("{two}", two)))
                .collect(Collectors.toSet());
        for (String key : keys) {
            for (String colour : List.of("red", "blue")) {
                AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                        .headers(Map.of("colour", colour))
                        .build();
                channel.basicPublish(route.exchange().name(), key, properties, new byte[0]);
            }
        }
        channel.waitForConfirmsOrDie(30_000);
        return 2 * keys.size();
    }

    private static Contract generate(int seed) {
        Random random = new Random(seed * 7_919L);
        List<Exchange> exchanges = new ArrayList<>();
        for (int n = 0; n < 4; n++) {
            String name = "x" + seed + "-" + n;
            Exchange exchange = pick(
                    random,
                    List.of(
                            Exchange.topic(name),
                            Exchange.topic(name),
                            Exchange.topic(name),
                            Exchange.direct(name),
                            Exchange.fanout(name),
                            Exchange.headers(name)));
            exchanges.add(n > 0 && random.nextBoolean() ? exchange.alternate(pick(random, exchanges)) : exchange);
        }
        List<Part> parts = new ArrayList<>(exchanges);
        for (int n = 0; n < 3; n++) {
            Exchange from = pick(random, exchanges);
            Exchange to = pick(random, exchanges);
            if (!from.equals(to)) {
                parts.add(Binding.between(from, to, key(random, from)));
            }
            parts.add(Event.of(pick(random, exchanges), pick(random, TEMPLATES), TwoWords.class)
                    .externalConsumers());
        }
        for (int n = 0; n < 4; n++) {
            Queue queue = Queue.classic("q" + seed + "-" + n).dropPoison();
            Exchange from = pick(random, exchanges);
            Binding binding = Binding.of(from, queue, key(random, from));
            if (from.type().equals("headers")) {
                parts.add(binding.argument("colour", "red"));
            } else if (from.type().equals("topic") && random.nextInt(3) == 0) {
                parts.add(Event.of(from, "any", Schema.bytes()).consumedBy(queue, "#"));
            } else {
                parts.add(binding);
            }
        }
        return Contract.of(parts.toArray(Part[]::new));
    }

    private static String key(Random random, Exchange exchange) {
        return pick(random, exchange.type().equals("topic") ? PATTERNS : KEYS);
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
