package io.github.amqpcontract.databases;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;

/** Pools for the private servers. */
public final class ConnectionPools {
    private ConnectionPools() {}

    /** A pool that gives up quickly while the server is away, and does not mind if it is away now. */
    public static HikariDataSource open(String url, int size) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(0);
        config.setConnectionTimeout(3000);
        config.setValidationTimeout(2000);
        config.setInitializationFailTimeout(-1);
        return new HikariDataSource(config);
    }
}
