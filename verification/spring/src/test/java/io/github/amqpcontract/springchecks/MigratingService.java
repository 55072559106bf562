package io.github.amqpcontract.springchecks;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.spring.ContractHandler;
import io.github.amqpcontract.spring.TransactionalInbox;
import io.github.amqpcontract.spring.TransactionalOutbox;
import io.github.amqpcontract.spring.WorkerCustomizer;
import io.github.amqpcontract.springchecks.BillingContract.InvoiceIssued;
import io.github.amqpcontract.springchecks.BillingContract.OrderPlaced;
import io.github.amqpcontract.worker.Handler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.Declarables;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.core.TopicExchange;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.annotation.Transactional;

/** A Spring AMQP service with JPA, at the step of the migration page that the property {@code step} names. */
@Import({
    MigratingService.Billing.class,
    MigratingService.Listener.class,
    MigratingService.ContractBeans.class,
    MigratingService.HandlerBeans.class
})
class MigratingService {
    /** The orders that have had their one failure, in any instance. */
    static final Set<String> FAILED = ConcurrentHashMap.newKeySet();

    @Bean
    Declarables topology() {
        var orders = new TopicExchange("orders");
        var billing = QueueBuilder.durable("billing").build();
        return new Declarables(
                orders, billing, BindingBuilder.bind(billing).to(orders).with("order.placed"));
    }

    /** The business code, which only the last step changes. */
    static class Billing {
        @Autowired
        InvoiceRepository invoices;

        @Autowired
        RabbitTemplate template;

        @Autowired
        ObjectProvider<TransactionalOutbox> outbox;

        @Value("${step}")
        int step;

        @Transactional
        public void bill(OrderPlaced order) {
            invoices.saveAndFlush(new Invoice(order.id()));
            if (order.id().endsWith("00") && FAILED.add(order.id())) {
                throw new UncheckedIOException(new IOException("the tax service is away"));
            }
            if (step < 4) {
                template.convertAndSend("orders", "invoice.issued", new InvoiceIssued(order.id()));
            } else {
                outbox.getObject()
                        .add(BillingContract.ISSUED, new InvoiceIssued(order.id()))
                        .getOrThrow();
            }
        }
    }

    @ConditionalOnExpression("${step} < 3")
    static class Listener {
        @Autowired
        Billing billing;

        @RabbitListener(queues = "billing", concurrency = "4")
        void bill(OrderPlaced order) {
            billing.bill(order);
        }
    }

    @ConditionalOnExpression("${step} >= 1")
    static class ContractBeans {
        @Bean
        Contract contract() {
            return BillingContract.CONTRACT;
        }
    }

    @ConditionalOnExpression("${step} >= 2")
    static class HandlerBeans {
        @Bean
        ContractHandler bill(TransactionalInbox inbox, Billing billing) {
            Handler<OrderPlaced> handler = delivery -> {
                billing.bill(delivery.payload());
                return Result.ok();
            };
            return ContractHandler.handle(
                    BillingContract.BILL,
                    inbox.once(delivery -> delivery.payload().id(), handler));
        }

        @Bean
        WorkerCustomizer retryWhatMayPass() {
            return worker -> worker.retryOn(UncheckedIOException.class);
        }
    }
}
