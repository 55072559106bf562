package io.github.amqpcontract.workflow;

import com.zaxxer.hikari.HikariDataSource;
import io.github.amqpcontract.databases.ConnectionPools;
import io.github.amqpcontract.databases.MySqlProduct;
import io.github.amqpcontract.databases.MySqlServer;
import io.github.amqpcontract.postgres.Postgres;
import io.vavr.Lazy;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A database that the tests run on. Its server starts when it is first needed. */
record WorkflowDatabase(String name, String vendor, Supplier<String> newUrl) {
    private static final List<WorkflowDatabase> CHOSEN = Stream.of(
                    System.getProperty("databases", "postgresql h2").split(" "))
            .flatMap(WorkflowDatabase::named)
            .toList();

    /** PostgreSQL and H2, or those that the property {@code databases} names, as {@code ./run databases} sets it. */
    static List<WorkflowDatabase> chosen() {
        return CHOSEN;
    }

    private static Stream<WorkflowDatabase> named(String name) {
        return switch (name) {
            case "postgresql" -> {
                Lazy<Postgres> server = Lazy.of(() -> Postgres.start("fsync=off"));
                yield Stream.of(
                        new WorkflowDatabase(name, name, () -> server.get().newSchema()));
            }
            case "h2" ->
                Stream.of(new WorkflowDatabase(
                        name, name, () -> "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1"));
            case "mysql" -> withEachDriver(MySqlProduct.MYSQL, MySqlProduct.MARIADB, "");
            case "mariadb" ->
                withEachDriver(
                        MySqlProduct.MARIADB, MySqlProduct.MYSQL, "&sessionVariables=innodb_snapshot_isolation=ON");
            default -> throw new IllegalArgumentException("There is no database named " + name);
        };
    }

    /** The other driver counts rows in the other way. */
    private static Stream<WorkflowDatabase> withEachDriver(MySqlProduct product, MySqlProduct other, String options) {
        Lazy<MySqlServer> server = Lazy.of(() -> MySqlServer.start(
                product, "default-time-zone=+09:00", "innodb-flush-log-at-trx-commit=0", "sync-binlog=0"));
        return Stream.of(
                new WorkflowDatabase(
                        product.toString(), "mysql", () -> server.get().newDatabase(product)),
                new WorkflowDatabase(
                        product + " with the driver of " + other,
                        "mysql",
                        () -> server.get().newDatabase(other) + "&useAffectedRows=true&useServerPrepStmts=true"
                                + options));
    }

    HikariDataSource open() {
        return ConnectionPools.open(newUrl.get(), 10);
    }

    @Override
    public String toString() {
        return name;
    }
}
