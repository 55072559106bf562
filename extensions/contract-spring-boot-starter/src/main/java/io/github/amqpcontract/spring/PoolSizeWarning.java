package io.github.amqpcontract.spring;

import io.github.amqpcontract.worker.Worker;
import java.util.Map;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.jdbc.metadata.CompositeDataSourcePoolMetadataProvider;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;

/** Warns when more handlers may hold a connection at once than the pool has. */
@ConditionalOnClass(DataSourcePoolMetadataProvider.class)
final class PoolSizeWarning implements WorkerStartListener {
    private final DataSource dataSource;
    private final ObjectProvider<DataSourcePoolMetadataProvider> pools;
    private final ObjectProvider<ContractHandler> handlers;

    PoolSizeWarning(
            DataSource dataSource,
            ObjectProvider<DataSourcePoolMetadataProvider> pools,
            ObjectProvider<ContractHandler> handlers) {
        this.dataSource = dataSource;
        this.pools = pools;
        this.handlers = handlers;
    }

    @Override
    public void started(Worker worker) {
        Map<String, Integer> byQueue = new TreeMap<>();
        handlers.stream()
                .flatMap(ContractHandler::queuesHoldingConnections)
                .forEach(queue -> byQueue.put(queue.name(), worker.concurrency(queue)));
        int wanted = byQueue.values().stream().mapToInt(Integer::intValue).sum();
        DataSourcePoolMetadata pool = new CompositeDataSourcePoolMetadataProvider(
                        pools.stream().toList())
                .getDataSourcePoolMetadata(dataSource);
        Integer size = pool == null ? null : pool.getMax();
        if (size != null && size > 0 && wanted > size) {
            LoggerFactory.getLogger(HandlerTransactions.class)
                    .warn(
                            "Up to {} handlers may hold a database connection at once ({}), and the pool has {}. Under load"
                                    + " they take every connection, and the rest of the application waits. Enlarge the"
                                    + " pool, or lower amqp-contract.worker.queues.<name>.concurrency",
                            wanted,
                            byQueue,
                            size);
        }
    }
}
