package io.github.amqpcontract.spring;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;

/**
 * Lets the handlers of all queues together have transactions on all but one of a pool's connections. A transaction may need
 * a second connection, for {@code REQUIRES_NEW} or for Hibernate's next id, and in a full pool they would all wait for each
 * other. Thread-safe.
 */
final class PoolShares implements Function<DataSource, Optional<Semaphore>> {
    private final BeanFactory beans;
    private final Map<DataSource, Semaphore> byPool = new ConcurrentHashMap<>();

    PoolShares(BeanFactory beans) {
        this.beans = beans;
    }

    /** Empty if Spring Boot knows no limit of this pool's. */
    @Override
    public Optional<Semaphore> apply(DataSource dataSource) {
        DataSource pool = DataSources.target(dataSource);
        return Optional.ofNullable(byPool.get(pool))
                .or(() -> sizeOf(pool)
                        .map(size -> byPool.computeIfAbsent(pool, any -> new Semaphore(Math.max(1, size - 1), true))));
    }

    private Optional<Integer> sizeOf(DataSource pool) {
        return beans.getBeanProvider(DataSourcePoolMetadataProvider.class).stream()
                .map(provider -> provider.getDataSourcePoolMetadata(pool))
                .filter(Objects::nonNull)
                .findFirst()
                .map(DataSourcePoolMetadata::getMax)
                .filter(size -> size > 0);
    }
}
