package io.github.amqpcontract.examples.shop;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Service;

/** Bills, kept in memory. They are keyed by order, so an order that is delivered twice is billed once. */
@Service
class BillingService {
    private static final long LIMIT_CENTS = 100_000;

    private final Map<String, Long> bills = new ConcurrentHashMap<>();

    Result<Void, HandlerError> bill(WebShopContract.Order order) {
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
