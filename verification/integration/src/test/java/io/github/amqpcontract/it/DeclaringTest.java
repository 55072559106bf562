package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.numbers;
import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static io.github.amqpcontract.testkit.node.ErlangEvaluator.binary;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.TrafficListener;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.it.JobQueue.Job;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Worker;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

@AmqpTest
class DeclaringTest {
    @Test
    void aDeclarationThatMakesProgressOutlastsTheConnectTimeout(TestBroker broker) {
        Contract many = Contract.of(numbers(30).stream()
                .map(n -> Command.of(Queue.classic("q" + n).dropPoison(), Job.class))
                .toArray(Part[]::new));
        TrafficListener slowLink = new TrafficListener() {
            @Override
            public void write(com.rabbitmq.client.Command command) {
                if (command.getMethod() instanceof AMQP.Queue.Declare) {
                    LockSupport.parkNanos(ofMillis(100).toNanos());
                }
            }

            @Override
            public void read(com.rabbitmq.client.Command command) {}
        };

        broker.connect(Client.builder(many)
                .connectTimeout(ofSeconds(2))
                .connectionFactory(factory -> factory.setTrafficListener(slowLink)));

        assertThat(broker.depth("q29")).isZero();
    }

    @Test
    void aQueueWithNoDeliveryLimitKeepsItsMessageOnEveryBroker(TestBroker broker) throws IOException {
        JobQueue line = JobQueue.on(Queue.quorum("q").deliveryLimit(-1).dropPoison());
        line.fill(broker, 1);
        Channel channel = broker.channel();

        for (int i = 0; i < 25; i++) {
            until(() -> {
                GetResponse message = channel.basicGet("q", false);
                if (message != null) {
                    channel.basicReject(message.getEnvelope().getDeliveryTag(), true);
                }
                return message != null;
            });
        }

        broker.awaitDepth("q", 1);
    }

    @Test
    void aQueueDeclaredWithNoLimitOnRabbitMq3IsAcceptedAfterAnUpgrade(TestBroker broker) throws IOException {
        broker.channel()
                .queueDeclare(
                        "q",
                        true,
                        false,
                        false,
                        Map.of("x-queue-type", "quorum", "x-delivery-limit", Integer.MAX_VALUE));
        JobQueue line = JobQueue.on(Queue.quorum("q").deliveryLimit(-1).dropPoison());

        assertThat(broker.connect(line.client()).publish(line.jobs(), job(1)).isOk())
                .isTrue();
    }

    @Test
    void aRefusedRedeclarationShowsInHealthUntilItIsAccepted(TestBroker broker) throws IOException {
        JobQueue line = JobQueue.on(Queue.classic("q").dropPoison());
        List<Health> heard = new CopyOnWriteArrayList<>();
        Client client = broker.connect(line.client().onHealth(heard::add));
        broker.deleteQueue("q");
        broker.channel().queueDeclare("q", true, false, false, Map.of("x-message-ttl", 5));

        broker.faults().cutConnections();
        // A client declares again before its first publish on a new connection.
        until(() -> client.publish(line.jobs(), job(1)).isOk());

        assertThat(client.health().toString()).contains("RECOVERING", "x-message-ttl");
        until(() -> heard.size() > 1 && heard.get(heard.size() - 1).state() == State.RECOVERING);

        broker.deleteQueue("q");

        until(() -> heard.get(heard.size() - 1).state() == State.RUNNING);
        assertThat(client.publish(line.jobs(), job(2)).isOk()).isTrue();
    }

    @Test
    void aBrokerThatRefusesTransientQueuesFailsTheStartAndStopsNoOtherQueue(TestBroker shared) {
        assumeFalse(shared.version().startsWith("3."), "RabbitMQ 3 cannot be told to refuse transient queues");
        PrivateBroker broker = PrivateBroker.get();
        String virtualHost = broker.newVirtualHost();
        String uri = broker.uri(virtualHost);
        JobQueue durable = JobQueue.quorum();
        Command<Job> cached = Command.of(Queue.classic("cache").durable(false).dropPoison(), Job.class);
        RecordingHandler seen = new RecordingHandler();
        AtomicInteger connections = new AtomicInteger();
        Worker.Builder builder = Worker.builder(Contract.of(cached, durable.jobs()))
                .handle(cached, seen)
                .handle(durable.jobs(), seen)
                .uri(uri)
                .connectionFactory(factory -> connections.incrementAndGet())
                .connectTimeout(ofMinutes(10));

        try (Worker running = builder.start().getOrThrow()) {
            running.pause();
            broker.eval("""
                    application:set_env(rabbit, permit_deprecated_features, #{transient_nonexcl_queues => false}),
                    {ok, Queue} = rabbit_amqqueue:lookup(rabbit_misc:r(%s, queue, <<"cache">>)),
                    {ok, _} = rabbit_amqqueue:delete(Queue, false, false, <<"test">>),
                    ok = rabbit_feature_flags:enable(transient_nonexcl_queues)""".formatted(binary(virtualHost)));
            running.resume();
            until(() -> connections.get() > 2); // The refusal has closed one of the first two.

            try (Client client = durable.client().uri(uri).connect().getOrThrow()) {
                client.publish(durable.jobs(), job(1)).getOrThrow();
            }
            seen.await(1);
            until(() -> running.health().toString().matches("RECOVERING.*cache.*"));
        }

        assertThat(IntegrationAssertions.cause(builder.start()))
                .hasMessageContainingAll("queue \"cache\" is transient", "durable(false)");
    }
}
