package io.github.amqpcontract.jdbc.sql;

import java.sql.SQLException;

/** Which version of the tables a database has. */
public final class SchemaVersion {
    /** The version that added the table of scheduled messages. Everything else works on version 1. */
    public static final int SCHEDULING = 2;

    /** The version that gave scheduled messages an ordering key. */
    public static final int ORDERED_SCHEDULING = 3;

    /** The version that added the table of workflows' instances. */
    public static final int WORKFLOWS = 4;

    private SchemaVersion() {}

    public static int read(SqlSession sql) throws SQLException {
        String version = sql.dialect().inCurrentSchema("amqp_schema_version", "COALESCE(MAX(version), 0)");
        return sql.numbers("SELECT " + version + " FROM amqp_schema_version")
                .get(0)
                .intValue();
    }

    /** Fails, saying what to do, unless the tables have at least this version. */
    public static void require(SqlSession sql, int least) throws SQLException {
        try {
            int version = read(sql);
            if (version < least) {
                throw new SQLException("they have version " + version);
            }
        } catch (SQLException missing) {
            throw new SQLException(
                    "Version " + least + " of contract-jdbc's tables is needed. Call"
                            + " JdbcSchema.migrate(dataSource), or apply the SQL files under db/amqp-contract: "
                            + missing.getMessage(),
                    missing.getSQLState(),
                    missing);
        }
    }
}
