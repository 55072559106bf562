package io.github.amqpcontract.it;

import static io.github.amqpcontract.testkit.node.ErlangEvaluator.binary;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.DeadLetter;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.BrokerSettings;
import io.github.amqpcontract.testkit.ExclusiveBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Dead letters that the broker's shovel plugin moves back, as "Move messages" on the management page does. */
@AmqpTest
@ExclusiveBroker
class ShovelTest {
    public record Order(String id) {}

    private static final Exchange ORDERS = Exchange.topic("orders");
    private static final Event<Order> PLACED = Event.of(ORDERS, "order.placed", Order.class);
    private static final Event<Order> SHIPPED = Event.of(ORDERS, "order.shipped", Order.class);

    private final Queue queue = Queue.quorum("q")
            .retry(Retry.ttlBackoff().initialDelay(ofMillis(10)).maxRetries(1))
            .deadLetterQueue();
    private final Subscription<Order> placed = PLACED.consumedBy(queue);
    private final Subscription<Order> shipped = SHIPPED.consumedBy(queue);
    private final Contract contract = Contract.of(placed, shipped);
    private final List<String> attempts = new CopyOnWriteArrayList<>();

    @Test
    void anExhaustedLetterGetsAWholeNewBudget(TestBroker broker) {
        startWorker(broker, delivery -> attempts.size() == 3 ? Handler.reject("no") : Handler.retry("down"));
        broker.publish(SHIPPED, new Order("A-1"));

        for (int attemptsSoFar : List.of(2, 3)) {
            awaitLetterAfter(attemptsSoFar, broker);
            moveLettersBack(broker);
        }

        awaitLetterAfter(5, broker);
        assertThat(attempts)
                .containsExactlyElementsOf(Stream.of(1, 2, 1, 1, 2)
                        .map(attempt -> "shipped order.shipped " + attempt)
                        .toList());
    }

    @Test
    void anExpiredLetterReachesItsHandlerAndKeepsItsKey(TestBroker broker) {
        broker.declare(contract);
        broker.publish(SHIPPED.message(new Order("A-1"))
                .expiration(ofMillis(1))
                .encode()
                .getOrThrow());
        broker.awaitDepth("q.dlq", 1);
        startWorker(broker, delivery -> Handler.retry("down"));

        moveLettersBack(broker);

        awaitLetterAfter(2, broker);
        assertThat(attempts).containsExactly("shipped order.shipped 1", "shipped order.shipped 2");
        DeadLetter letter = broker.awaitDeadLetter(shipped);
        assertThat(letter.kind()).isEqualTo("exhausted");
        assertThat(letter.exchange()).contains("orders");
        assertThat(letter.routingKey()).isEqualTo("order.shipped");
    }

    @Test
    void aRetryThatTheBrokerGaveUpOnGetsAWholeNewBudget(TestBroker broker) {
        broker.declare(contract);
        broker.publish(PLACED.message(new Order("A-1")).encode().getOrThrow().toBuilder()
                .to("", "q")
                .header("x-retry-count", 1)
                .header("x-original-exchange", "orders")
                .header("x-original-routing-key", "order.placed")
                .expiration(ofMillis(1))
                .build());
        broker.awaitDepth("q.dlq", 1);
        startWorker(broker, delivery -> Handler.retry("down"));

        moveLettersBack(broker);

        awaitLetterAfter(2, broker);
        assertThat(attempts).containsExactly("placed order.placed 1", "placed order.placed 2");
    }

    private void startWorker(TestBroker broker, Handler<Order> then) {
        Function<String, Handler<Order>> noting = name -> delivery -> {
            attempts.add(name + " " + delivery.routingKey() + " " + delivery.attempt());
            return then.handle(delivery);
        };
        broker.start(Worker.builder(contract)
                .handle(placed, noting.apply("placed"))
                .handle(shipped, noting.apply("shipped")));
    }

    private void awaitLetterAfter(int count, TestBroker broker) {
        await().atMost(ofSeconds(30)).untilAsserted(() -> assertThat(attempts).hasSize(count));
        broker.awaitDepth("q.dlq", 1);
    }

    /** Starts the shovel that the management page would, and waits until it has deleted itself. */
    private static void moveLettersBack(TestBroker broker) {
        String host = URI.create(broker.directUri()).getPath().substring(1);
        BrokerPlugins.enable(broker, "rabbitmq_shovel");
        String move = """
                ok = rabbit_runtime_parameters:set(%1$s, <<"shovel">>, <<"move">>, [
                    {<<"src-protocol">>, <<"amqp091">>}, {<<"src-uri">>, %2$s}, {<<"src-queue">>, <<"q.dlq">>},
                    {<<"src-prefetch-count">>, 1000}, {<<"src-delete-after">>, <<"queue-length">>},
                    {<<"dest-protocol">>, <<"amqp091">>}, {<<"dest-uri">>, %2$s}, {<<"dest-queue">>, <<"q">>},
                    {<<"dest-add-forward-headers">>, false}, {<<"ack-mode">>, <<"on-confirm">>}], none),
                Wait = fun Again(Tries) ->
                    case rabbit_runtime_parameters:lookup(%1$s, <<"shovel">>, <<"move">>) of
                        not_found -> ok;
                        _ when Tries > 0 -> timer:sleep(20), Again(Tries - 1)
                    end
                end,
                Wait(1500)""".formatted(binary(host), binary("amqp:///" + host));
        BrokerSettings.change(broker, move, "ok").close();
    }
}
