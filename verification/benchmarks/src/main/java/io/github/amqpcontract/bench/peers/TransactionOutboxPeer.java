package io.github.amqpcontract.bench.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.gruelbox.transactionoutbox.Dialect;
import com.gruelbox.transactionoutbox.Instantiator;
import com.gruelbox.transactionoutbox.Persistor;
import com.gruelbox.transactionoutbox.Submitter;
import com.gruelbox.transactionoutbox.ThreadLocalContextTransactionManager;
import com.gruelbox.transactionoutbox.TransactionManager;
import com.gruelbox.transactionoutbox.TransactionOutbox;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * transaction-outbox, whose task publishes with plain amqp-client and waits for the confirm. Its executor has eight
 * threads and turns no task away, so that none is left for a slow poll.
 */
public final class TransactionOutboxPeer implements OutboxPeer {
    private static final ObjectWriter JSON = new ObjectMapper().writerFor(Order.class);

    /** The task. The library stores a call to it, and makes that call after the commit. */
    public interface Publishing {
        void publish(String messageId, String json) throws Exception;
    }

    private final ExecutorService executor = Executors.newFixedThreadPool(8);
    private final Map<Thread, Channel> channels = new ConcurrentHashMap<>();
    private final Connection connection;
    private final ThreadLocalContextTransactionManager transactions;
    private final TransactionOutbox outbox;

    public TransactionOutboxPeer(BenchEnvironment bench, ShopDatabase database) throws IOException, TimeoutException {
        connection = bench.connectionFactory().newConnection();
        transactions = TransactionManager.fromDataSource(database.pool());
        Publishing task = this::publish;
        outbox = TransactionOutbox.builder()
                .transactionManager(transactions)
                .persistor(Persistor.forDialect(database.isMySql() ? Dialect.MY_SQL_8 : Dialect.POSTGRESQL_9))
                .instantiator(Instantiator.using(type -> task))
                .clockProvider(Clock::systemUTC)
                .submitter(Submitter.withExecutor(executor))
                .build();
    }

    @Override
    public void place(Order order) throws Exception {
        transactions.inTransactionThrows(transaction -> {
            ShopDatabase.insertOrder(transaction.connection(), order);
            outbox.schedule(Publishing.class).publish(UUID.randomUUID().toString(), JSON.writeValueAsString(order));
        });
    }

    private void publish(String messageId, String json) throws Exception {
        Channel channel = channels.get(Thread.currentThread());
        if (channel == null) {
            channel = connection.createChannel();
            channel.confirmSelect();
            channels.put(Thread.currentThread(), channel);
        }
        OrderWorkload shop = OrderWorkload.QUORUM;
        channel.basicPublish(
                shop.exchange(),
                shop.key(),
                true,
                PlainClientPeer.properties(messageId),
                json.getBytes(StandardCharsets.UTF_8));
        channel.waitForConfirmsOrDie(60_000);
    }

    @Override
    public void close() throws IOException, InterruptedException {
        executor.shutdown();
        executor.awaitTermination(1, TimeUnit.MINUTES);
        connection.close();
    }
}
