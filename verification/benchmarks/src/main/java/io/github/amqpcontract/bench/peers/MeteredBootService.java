package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Handles;
import java.util.function.Predicate;
import org.springframework.amqp.ImmediateRequeueAmqpException;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.support.converter.MessageConverter;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Configuration;

/** A Spring Boot service that has Micrometer's meters and observations on, and one handler thread. */
public final class MeteredBootService {
    private static final String NO_DATABASE = "modulith|jdbc|Outbox|HandlerTransactions";

    private MeteredBootService() {}

    public static final class Orders {
        public static final Command<Order> PLACE = OrderWorkload.QUORUM.orders();

        private Orders() {}
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Empty {}

    @Handles(Orders.class)
    public record OurBean(Predicate<Order> handler) {
        public Result<Void, HandlerError> place(Delivery<Order> delivery) {
            return handler.test(delivery.payload()) ? Result.ok() : Handler.retry("not yet");
        }
    }

    public record SpringBean(Predicate<Order> handler) {
        @RabbitListener(queues = "orders")
        public void place(Order order) {
            if (!handler.test(order)) {
                throw new ImmediateRequeueAmqpException("not yet");
            }
        }
    }

    public static AutoCloseable ours(BenchEnvironment bench, int prefetch, Predicate<Order> handler) {
        return BootApplication.start(
                bench,
                Empty.class,
                NO_DATABASE + "|rabbitmq",
                context -> {
                    context.registerBean(Contract.class, () -> Contract.of(Orders.class));
                    context.registerBean(OurBean.class, () -> new OurBean(handler));
                },
                "amqp-contract.worker.queues.orders.prefetch=" + prefetch,
                "amqp-contract.worker.queues.orders.concurrency=1");
    }

    public static AutoCloseable spring(BenchEnvironment bench, int prefetch, Predicate<Order> handler) {
        return BootApplication.start(
                bench,
                Empty.class,
                NO_DATABASE + "|amqpcontract",
                context -> {
                    context.registerBean(MessageConverter.class, () -> SpringAmqpPeer.JSON);
                    context.registerBean(SpringBean.class, () -> new SpringBean(handler));
                },
                "spring.rabbitmq.listener.simple.prefetch=" + prefetch,
                "spring.rabbitmq.listener.simple.observation-enabled=true");
    }
}
