package io.github.amqpcontract.examples.protobuf;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.examples.protobuf.messages.Balance;
import io.github.amqpcontract.examples.protobuf.messages.BalanceQuery;
import io.github.amqpcontract.examples.protobuf.messages.Paid;
import io.github.amqpcontract.examples.protobuf.messages.UnknownAccount;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Request;
import io.github.amqpcontract.worker.Worker;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** Keeps payments in memory. Run it with the broker's URI as its argument. */
public final class AccountService {
    /** By order, so that a repeated message is counted once. */
    private final Map<String, Paid> payments = new ConcurrentHashMap<>();

    public static void main(String[] arguments) throws InterruptedException {
        String uri = arguments.length > 0 ? arguments[0] : "amqp://localhost";
        Worker worker = new AccountService().worker().uri(uri).start().getOrThrow();
        Runtime.getRuntime().addShutdownHook(new Thread(worker::close));
        new CountDownLatch(1).await();
    }

    Worker.Builder worker() {
        return Worker.builder(Accounts.CONTRACT)
                .handle(Accounts.BOOK, this::book)
                .serve(Accounts.BALANCE, this::balance);
    }

    private Result<Void, HandlerError> book(Delivery<Paid> delivery) {
        Paid paid = delivery.payload();
        if (paid.getOrderId().isEmpty() || paid.getCents() <= 0) {
            return Handler.reject("a payment needs an order and a positive amount");
        }
        payments.put(paid.getOrderId(), paid);
        return Result.ok();
    }

    private Result<Balance, UnknownAccount> balance(Request<BalanceQuery, Balance, UnknownAccount> request) {
        String account = request.payload().getAccount();
        long cents = payments.values().stream()
                .filter(paid -> paid.getAccount().equals(account))
                .mapToLong(Paid::getCents)
                .sum();
        return cents == 0
                ? Result.err(UnknownAccount.newBuilder().setAccount(account).build())
                : Result.ok(Balance.newBuilder().setCents(cents).build());
    }
}
