package io.github.amqpcontract.examples.shop;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Handles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Service;

/** Bills, kept in memory. They are keyed by order, so an order that is delivered twice is billed once. */
@Service
@Handles(WebShopContract.class)
class BillingService {
    private static final long LIMIT_CENTS = 100_000;

    private final Map<String, Long> bills = new ConcurrentHashMap<>();

    public Result<Void, HandlerError> bill(Delivery<WebShopContract.Order> delivery) {
        WebShopContract.Order order = delivery.payload();
        if (order.cents() > LIMIT_CENTS) {
            return Handler.reject("over the credit limit");
        }
        bills.putIfAbsent(order.id(), order.cents());
        return Result.ok();
    }

    Map<String, Long> bills() {
        return Map.copyOf(bills);
    }
}
