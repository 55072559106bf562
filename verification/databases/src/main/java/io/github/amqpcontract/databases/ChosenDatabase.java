package io.github.amqpcontract.databases;

import io.github.amqpcontract.postgres.Postgres;
import java.util.function.Supplier;

/** A private PostgreSQL, or a MySQL if the property {@code database} says {@code mysql}, for a suite that runs on either. */
public final class ChosenDatabase implements AutoCloseable {
    private final Supplier<String> urls;
    private final Runnable stop;
    private final Runnable resume;
    private final Runnable close;

    private ChosenDatabase(Supplier<String> urls, Runnable stop, Runnable resume, Runnable close) {
        this.urls = urls;
        this.stop = stop;
        this.resume = resume;
        this.close = close;
    }

    public static boolean isMySql() {
        return "mysql".equals(System.getProperty("database"));
    }

    public static ChosenDatabase start() {
        if (isMySql()) {
            MySqlServer server = MySqlServer.start(MySqlProduct.MYSQL, "innodb_flush_log_at_trx_commit=0");
            return new ChosenDatabase(
                    () -> server.newDatabase(MySqlProduct.MYSQL), server::stop, server::resume, server::close);
        }
        Postgres server = Postgres.start("fsync=off");
        return new ChosenDatabase(server::newSchema, server::stop, server::resume, server::close);
    }

    /** Makes a place that has no tables, and gives its JDBC URL. */
    public String newUrl() {
        return urls.get();
    }

    /** Stops the server until the result is closed. */
    public AutoCloseable outage() {
        stop.run();
        return resume::run;
    }

    @Override
    public void close() {
        close.run();
    }
}
