package io.github.amqpcontract.spring;

import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Looks through the wrappers that Spring has for a {@code DataSource}. */
final class DataSources {
    private DataSources() {}

    /** The source under which transaction managers keep their connection: they look through this proxy. */
    static DataSource managed(DataSource dataSource) {
        return dataSource instanceof TransactionAwareDataSourceProxy proxy
                ? Objects.requireNonNull(proxy.getTargetDataSource())
                : dataSource;
    }

    static boolean routes(DataSource dataSource) {
        return unwrap(dataSource, AbstractRoutingDataSource.class).isPresent();
    }

    /** Whether a transaction's first statement, and not its begin, decides which database it is on. */
    static boolean choosesLate(DataSource dataSource) {
        return routes(dataSource)
                && unwrap(dataSource, LazyConnectionDataSourceProxy.class).isPresent();
    }

    /** The target that a routing source would use on this thread. Any other source is its own target. */
    static DataSource target(DataSource dataSource) {
        return unwrap(dataSource, AbstractRoutingDataSource.class)
                .flatMap(router ->
                        router.getResolvedDataSources().values().stream().findAny())
                // A router passes unwrap() on to its present target.
                .<DataSource>flatMap(sample -> unwrap(dataSource, sample.getClass()))
                .orElse(dataSource);
    }

    private static <T> Optional<T> unwrap(DataSource dataSource, Class<T> type) {
        try {
            return dataSource.isWrapperFor(type) ? Optional.of(dataSource.unwrap(type)) : Optional.empty();
        } catch (SQLException | RuntimeException cannotTell) {
            return Optional.empty();
        }
    }
}
