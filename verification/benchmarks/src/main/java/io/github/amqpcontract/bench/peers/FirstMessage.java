package io.github.amqpcontract.bench.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DeliverCallback;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.bench.measure.ChildJvm;
import io.github.amqpcontract.worker.Worker;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.hibernate.validator.HibernateValidator;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;
import org.springframework.amqp.support.converter.JacksonJsonMessageConverter;

/** Processes that say when they have decoded their first order. Each takes the broker's URI, and loads only its own library. */
public final class FirstMessage {
    private static final String EXCHANGE = "start-up";
    private static final String QUEUE = "queue-0";

    private FirstMessage() {}

    private static void handled(Order order) {
        System.out.println(order.number());
    }

    /** It also takes the number of queues. */
    public static final class Ours {
        private Ours() {}

        public static List<Command<Order>> commands(int queues) {
            Exchange shop = Exchange.direct(EXCHANGE);
            return IntStream.range(0, queues)
                    .mapToObj(number -> Command.of(
                            shop,
                            "key-" + number,
                            Queue.classic("queue-" + number).dropPoison(),
                            Order.class))
                    .toList();
        }

        public static void main(String[] arguments) throws IOException {
            List<Command<Order>> commands = commands(Integer.parseInt(arguments[1]));
            Worker.Builder worker =
                    Worker.builder(Contract.of(commands.toArray(Part[]::new))).uri(arguments[0]);
            for (Command<Order> command : commands) {
                worker.handle(command, delivery -> {
                    handled(delivery.payload());
                    return Result.ok();
                });
            }
            worker.start().getOrThrow();
            ChildJvm.exitWithParent();
        }
    }

    public static final class Plain {
        private Plain() {}

        public static void main(String[] arguments) throws Exception {
            ObjectReader reader = new ObjectMapper().readerFor(Order.class);
            var factory = new ConnectionFactory();
            factory.setUri(arguments[0]);
            Channel channel = factory.newConnection().createChannel();
            channel.basicConsume(
                    QUEUE, false, (tag, delivery) -> handled(reader.readValue(delivery.getBody())), tag -> {});
            ChildJvm.exitWithParent();
        }
    }

    /** By hand, what our start does for a service: it declares the topology, and validates the message. */
    public static final class Validating {
        private Validating() {}

        public static void main(String[] arguments) throws Exception {
            ObjectReader reader = new ObjectMapper().readerFor(Order.class);
            Validator validator = Validation.byProvider(HibernateValidator.class)
                    .configure()
                    .buildValidatorFactory()
                    .getValidator();
            var factory = new ConnectionFactory();
            factory.setUri(arguments[0]);
            Channel channel = factory.newConnection().createChannel();
            channel.exchangeDeclare(EXCHANGE, "direct", true);
            channel.queueDeclare(QUEUE, true, false, false, Map.of("x-queue-type", "classic"));
            channel.queueBind(QUEUE, EXCHANGE, "key-0");
            DeliverCallback handler = (tag, delivery) -> {
                Order order = reader.readValue(delivery.getBody());
                if (validator.validate(order).isEmpty()) {
                    handled(order);
                }
            };
            channel.basicConsume(QUEUE, false, handler, tag -> {});
            ChildJvm.exitWithParent();
        }
    }

    /** A listener container alone, with no application context. */
    public static final class Spring {
        private Spring() {}

        public static void main(String[] arguments) throws IOException {
            var converter = new JacksonJsonMessageConverter();
            var container = new DirectMessageListenerContainer(new CachingConnectionFactory(URI.create(arguments[0])));
            container.setQueueNames(QUEUE);
            container.setMessageListener(message -> {
                message.getMessageProperties().setInferredArgumentType(Order.class);
                handled((Order) converter.fromMessage(message));
            });
            container.afterPropertiesSet();
            container.start();
            ChildJvm.exitWithParent();
        }
    }
}
