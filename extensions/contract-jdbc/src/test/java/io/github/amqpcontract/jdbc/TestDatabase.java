package io.github.amqpcontract.jdbc;

import io.github.amqpcontract.databases.MySqlProduct;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** A database that the tests run on, and the SQL that they need in its own words. */
interface TestDatabase {
    /** PostgreSQL and H2, or those that the property {@code databases} names, as {@code ./run databases} sets it. */
    static Stream<TestDatabase> chosen() {
        return Stream.of(System.getProperty("databases", "postgresql h2").split(" "))
                .flatMap(name -> switch (name) {
                    case "postgresql" -> Stream.of(new PostgresTestDatabase());
                    case "h2" -> Stream.of(new H2TestDatabase());
                    case "mysql" -> MySqlTestDatabase.withEachDriver(MySqlProduct.MYSQL);
                    case "mariadb" -> MySqlTestDatabase.withEachDriver(MySqlProduct.MARIADB);
                    default -> throw new IllegalArgumentException("There is no database named " + name);
                });
    }

    /** An empty database. */
    DataSource create();

    /** An empty schema, behind which the tables of this one are on the search path if the database has such a thing. */
    default DataSource inFrontOf(DataSource other) throws SQLException {
        return create();
    }

    /** Takes the database away until the result is closed. */
    AutoCloseable outage(DataSource source) throws SQLException;

    void drop(DataSource source) throws SQLException;

    /** How many transactions wait for another's lock. */
    long blockedTransactions(DataSource source) throws SQLException;

    /** The folder of its SQL files. */
    String vendor();

    /** How the SHA-256 of each released SQL file begins. */
    List<String> releasedFileDigests();

    /** The type of a column that numbers its rows. */
    default String identity() {
        return "bigint GENERATED ALWAYS AS IDENTITY";
    }

    /** The time, as the tables hold it. */
    default String now() {
        return "CURRENT_TIMESTAMP";
    }

    /** Makes the session give up on a lock soon. */
    String shortLockTimeout();

    /** Statements of which the last runs into a timeout. */
    List<String> statementTimeout();
}
