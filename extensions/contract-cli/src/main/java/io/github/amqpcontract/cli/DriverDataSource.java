package io.github.amqpcontract.cli;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens a connection for each use, with a driver from the user's class path. {@code DriverManager} would not see that
 * driver, because this class is not loaded from there.
 */
final class DriverDataSource implements DataSource {
    private final Driver driver;
    private final String url;

    private DriverDataSource(Driver driver, String url) {
        this.driver = driver;
        this.url = url;
    }

    /** Empty if no driver takes the URL. */
    static Optional<DataSource> of(String url, ClassLoader loader) throws SQLException {
        for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
            if (driver.acceptsURL(url)) {
                return Optional.of(new DriverDataSource(driver, url));
            }
        }
        return Optional.empty();
    }

    @Override
    public Connection getConnection() throws SQLException {
        try {
            return driver.connect(url, new Properties());
        } catch (SQLException failure) {
            // Some drivers repeat the URL, which may hold a password, so their exception is not passed on.
            throw new SQLException(String.valueOf(failure.getMessage()).replace(url, "the URL"), failure.getSQLState());
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("The URL names the user.");
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter writer) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return driver.getParentLogger();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLException("This wraps no other DataSource.");
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
