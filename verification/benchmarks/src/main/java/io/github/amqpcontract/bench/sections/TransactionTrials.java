package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Size;
import io.github.amqpcontract.bench.measure.AlternatingRounds.Trial;
import io.github.amqpcontract.bench.measure.ArrivalCounter;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.ParallelWork;
import io.github.amqpcontract.bench.measure.Rivals;
import io.github.amqpcontract.bench.measure.RoundSample;
import io.github.amqpcontract.bench.peers.ContractPeer;
import io.github.amqpcontract.bench.peers.MessagingPeer;
import io.github.amqpcontract.bench.peers.ModulithPeer;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.bench.peers.OrderWorkload;
import io.github.amqpcontract.bench.peers.OutboxPeer;
import io.github.amqpcontract.bench.peers.ShopDatabase;
import io.github.amqpcontract.bench.peers.SpringAmqpPeer;
import io.github.amqpcontract.bench.peers.TransactionOutboxPeer;
import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Worker;
import java.util.concurrent.Callable;

/** Rounds in which each message has a transaction, which also inserts its order. */
record TransactionTrials(BenchEnvironment bench, ShopDatabase database) {
    static final Size SIZE = new Size(5_000, 5_000);

    private static final OrderWorkload SHOP = OrderWorkload.QUORUM;
    private static final int THREADS = 8;
    private static final String SAME_WORK = "The same guarantees by hand";

    @FunctionalInterface
    private interface Placing {
        void place(Order order) throws Exception;
    }

    /** Both have our worker, with its ten handlers. */
    Rivals inbox() {
        Handler<Order> once = Inbox.of(database.pool()).once((delivery, connection) -> {
            ShopDatabase.insertOrder(connection, delivery.payload());
            return Result.ok();
        });
        Handler<Order> byHand = delivery -> {
            database.inTransaction(connection -> {
                if (database.insertId(connection, delivery.messageId().orElseThrow())) {
                    ShopDatabase.insertOrder(connection, delivery.payload());
                }
            });
            return Result.ok();
        };
        Handler<Order> guarded = delivery -> {
            database.inTransaction(connection ->
                    database.insertGuarded(connection, delivery.messageId().orElseThrow(), delivery.payload()));
            return Result.ok();
        };
        return Rivals.ours(handling(once))
                .and("An insert of the id", handling(byHand))
                .and(SAME_WORK, handling(guarded));
    }

    private Trial<RoundSample> handling(Handler<Order> handler) {
        return checked(new ThroughputTrials(bench, SHOP)
                .consume(done -> Worker.builder(SHOP.contract())
                        .uri(bench.uri())
                        .handle(
                                SHOP.orders(),
                                delivery -> {
                                    Result<Void, HandlerError> outcome = handler.handle(delivery);
                                    return outcome.isOk() && done.test(delivery.payload()) ? Result.ok() : outcome;
                                },
                                options -> options.prefetch(ThroughputTrials.PREFETCH))
                        .start()
                        .getOrThrow()));
    }

    Rivals keyedAdd() {
        Outbox outbox = Outbox.of(database.pool());
        Placing added = order -> database.inTransaction(connection -> {
            ShopDatabase.insertOrder(connection, order);
            outbox.add(connection, SHOP.orders().message(order), order.customer())
                    .getOrThrow();
        });
        Placing inserted = order -> database.inTransaction(connection -> {
            ShopDatabase.insertOrder(connection, order);
            ShopDatabase.insertMessage(connection, order);
        });
        Placing locked = order -> database.inTransaction(connection -> {
            ShopDatabase.insertOrder(connection, order);
            ShopDatabase.insertLocked(connection, order);
        });
        Rivals rivals = Rivals.ours(committing(added)).and("A bare insert", committing(inserted));
        return database.isMySql() ? rivals : rivals.and(SAME_WORK, committing(locked));
    }

    private Trial<RoundSample> committing(Placing placing) {
        return checked(orders -> bench.measure(orders, () -> placeAll(orders, placing)));
    }

    /** The other outboxes lead to a listener of Spring AMQP's. */
    Rivals commitToHandler() {
        return Rivals.ours(flow(() -> OutboxPeer.ours(bench, database), ContractPeer.DEFAULT))
                .and("Spring Modulith", flow(() -> new ModulithPeer(bench, database), SpringAmqpPeer.DIRECT))
                .and(
                        "transaction-outbox",
                        flow(() -> new TransactionOutboxPeer(bench, database), SpringAmqpPeer.DIRECT));
    }

    /** Timed from the first transaction to the last handler, with all running beforehand. */
    private Trial<RoundSample> flow(Callable<OutboxPeer> start, MessagingPeer receiver) {
        return checked(orders -> {
            var arrivals = new ArrivalCounter(orders);
            try (var declared = bench.declare(SHOP.contract());
                    var consumer = receiver.consume(bench, SHOP, ThroughputTrials.PREFETCH, order -> {
                        arrivals.add(order.number());
                        return true;
                    });
                    OutboxPeer outbox = start.call()) {
                return bench.measure(orders, () -> {
                    placeAll(orders, outbox::place);
                    arrivals.await();
                });
            }
        });
    }

    private static void placeAll(int orders, Placing placing) throws Exception {
        ParallelWork.run(THREADS, orders, numbers -> {
            for (int number : numbers.toArray()) {
                placing.place(SHOP.order(number));
            }
        });
    }

    private Trial<RoundSample> checked(Trial<RoundSample> trial) {
        return orders -> {
            database.reset();
            RoundSample sample = trial.run(orders);
            database.requireOrders(orders);
            return sample;
        };
    }
}
