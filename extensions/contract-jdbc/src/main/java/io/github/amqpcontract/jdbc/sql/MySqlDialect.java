package io.github.amqpcontract.jdbc.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * MySQL and MariaDB, with either driver.
 *
 * <p>InnoDB locks every row that a statement passes over, and at REPEATABLE READ the gaps between them too. So
 * statements name their index, and our own transactions are READ COMMITTED. In a user's transaction, a row is locked with
 * {@code INSERT ... ON DUPLICATE KEY UPDATE}. An {@code UPDATE} that finds no row would lock a gap, and a plain
 * {@code INSERT} that finds one would take a shared lock. Either way, two transactions could then deadlock.
 *
 * <p>A driver's setting decides whether a row that was found but not changed is counted, so what such a statement did
 * is read back.
 */
final class MySqlDialect implements SqlDialect {
    /** The same in every session's time zone. */
    static final String NOW = "UTC_TIMESTAMP(6)";

    private static final String FROM_NOW = "(" + NOW + " + INTERVAL (CAST(? AS SIGNED) * 1000) MICROSECOND)";

    /** From 1000 values on, MariaDB turns a list into a join, which may scan the table. */
    private static final int LONGEST_LIST = 500;

    /** No server is set lower in practice, so a smaller statement is sent without asking. */
    private static final long LEAST_PACKET_LIMIT = 1 << 20;

    /** Room for a statement's text, ids and keys. */
    private static final long STATEMENT_OVERHEAD = 8 << 10;

    private static final int NO_SUCH_SAVEPOINT = 1305;
    private static final String UPGRADE_LOCK = "amqp-contract schema upgrade";
    private static final Duration UPGRADE_PATIENCE = Duration.ofHours(1);
    private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^\\s*--.*$");
    private static final Pattern STATEMENT_END = Pattern.compile("(?m);\\s*$");

    /** In a comment that MariaDB runs, so that a driver still sees which kind of statement follows. */
    private static final String WITHOUT_SNAPSHOT_ISOLATION =
            "/*M! SET STATEMENT innodb_snapshot_isolation = OFF FOR */ ";

    private static final Map<String, SqlDialect> BY_SERVER_VERSION = new ConcurrentHashMap<>();

    private final PendingRowQueries pendingRows = new MySqlPendingRows();
    private final InboxRowStatements inboxRows = new MySqlInboxRows();
    private final boolean hasSnapshotIsolation;

    private MySqlDialect(boolean hasSnapshotIsolation) {
        this.hasSnapshotIsolation = hasSnapshotIsolation;
    }

    /** Each series of MariaDB gained snapshot isolation in a patch of its own, so a server of each version is asked once. */
    static SqlDialect of(Connection connection) throws SQLException {
        String version = connection.getMetaData().getDatabaseProductVersion();
        SqlDialect dialect = BY_SERVER_VERSION.get(version);
        if (dialect == null) {
            dialect = new MySqlDialect(version.contains("MariaDB") && hasSnapshotIsolation(connection));
            BY_SERVER_VERSION.put(version, dialect);
        }
        return dialect;
    }

    private static boolean hasSnapshotIsolation(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet found = statement.executeQuery("SHOW VARIABLES LIKE 'innodb_snapshot_isolation'")) {
            return found.next();
        }
    }

    @Override
    public String now() {
        return NOW;
    }

    @Override
    public String fromNow() {
        return FROM_NOW;
    }

    @Override
    public String fromEpoch() {
        return "(TIMESTAMP '1970-01-01 00:00:00' + INTERVAL (CAST(? AS SIGNED) * 1000) MICROSECOND)";
    }

    /** As a number, which no driver moves to another time zone. */
    @Override
    public String readable(String time) {
        return "TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', " + time + ")";
    }

    @Override
    public String through(String table, String index) {
        return table + " FORCE INDEX (" + index + ")";
    }

    /** Given the first column too, the servers sort the rows, or walk the index from its start. */
    @Override
    public String indexOrder(String first, String rest) {
        return rest;
    }

    /** There is no search path. */
    @Override
    public String inCurrentSchema(String table, String expression) {
        return expression;
    }

    /** Under MariaDB's snapshot isolation, locking a row that was added or pruned meanwhile ends the transaction. */
    @Override
    public String pastSnapshot(String statement) {
        return hasSnapshotIsolation ? WITHOUT_SNAPSHOT_ISOLATION + statement : statement;
    }

    @Override
    public List<ValueList> lists(Object[] values) {
        List<ValueList> lists = new ArrayList<>();
        for (int from = 0; from < values.length; from += LONGEST_LIST) {
            List<Object> some = Arrays.asList(values).subList(from, Math.min(from + LONGEST_LIST, values.length));
            lists.add(new ValueList("IN (" + String.join(", ", Collections.nCopies(some.size(), "?")) + ")", some));
        }
        return lists;
    }

    /** Text goes as its bytes, because the connection's character set may lack some of its characters. */
    @Override
    public Object parameter(Object value) {
        return value instanceof String text ? text.getBytes(UTF_8) : value;
    }

    @Override
    public String text(ResultSet row, String column) throws SQLException {
        return new String(row.getBytes(column), UTF_8);
    }

    @Override
    public Instant instant(ResultSet row, String column) throws SQLException {
        return Instant.EPOCH.plus(row.getLong(column), ChronoUnit.MICROS);
    }

    @Override
    public int compareKeys(String one, String other) {
        return StoredText.compareAsUtf8(one, other);
    }

    /** The server answers too long a statement by closing the connection, which would look like an outage. */
    @Override
    public Optional<String> sizeProblem(SqlSession sql, long bytes) throws SQLException {
        long needed = 2 * bytes + STATEMENT_OVERHEAD;
        if (needed <= LEAST_PACKET_LIMIT) {
            return Optional.empty();
        }
        long limit = sql.numbers("SELECT @@max_allowed_packet").get(0);
        return needed <= limit
                ? Optional.empty()
                : Optional.of("is too large for the database, whose max_allowed_packet is " + limit + ". A driver may"
                        + " send each byte as two, so set it to at least " + needed);
    }

    @Override
    public String schemaFolder() {
        return "mysql";
    }

    @Override
    public void requireOwnTables(SqlSession sql) {
        // A statement finds no other tables.
    }

    /** The drivers take one statement at a time. In our files, a statement's semicolon ends its line. */
    @Override
    public void runScript(SqlSession sql, String script) throws SQLException {
        String statements = COMMENT_LINE.matcher(script).replaceAll("");
        for (String statement : STATEMENT_END.split(statements, -1)) {
            if (!statement.isBlank()) {
                sql.execute(statement.strip());
            }
        }
    }

    /** Each DDL statement commits, so the lock is one that belongs to the session. */
    @Override
    public int upgradeInTurn(SqlSession sql, Transaction.Work<Integer> upgrade) throws SQLException {
        String lock = "SELECT GET_LOCK('" + UPGRADE_LOCK + "', " + UPGRADE_PATIENCE.toSeconds() + ")";
        if (sql.numbers(lock).get(0) != 1) {
            throw new SQLException("Another session still holds the lock named '" + UPGRADE_LOCK + "'.");
        }
        try (SessionReset unlock = () -> sql.execute("DO RELEASE_LOCK('" + UPGRADE_LOCK + "')")) {
            int version = upgrade.run(sql);
            sql.execute("COMMIT");
            return version;
        }
    }

    /** The level is for the next transaction only. Starting that at once keeps it from passing to the pool's next user. */
    @Override
    public void beginOwnTransaction(SqlSession sql) throws SQLException {
        sql.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        sql.execute("START TRANSACTION");
    }

    /** MySQL has no timeout for a transaction, but it ends an idle session, in whole seconds. */
    @Override
    public SessionReset beginDispatcherSession(SqlSession sql, Duration idleLimit) throws SQLException {
        long former = sql.numbers("SELECT @@SESSION.wait_timeout").get(0);
        sql.execute("SET SESSION wait_timeout = " + idleLimit.plusMillis(999).toSeconds());
        return () -> sql.execute("SET SESSION wait_timeout = " + former);
    }

    @Override
    public void beginDispatcherTransaction(SqlSession sql, Duration idleLimit) throws SQLException {
        beginOwnTransaction(sql);
    }

    /** After a deadlock the next statement begins a new transaction, and nothing else shows that. */
    @Override
    public boolean removeMark(SqlSession sql) throws SQLException {
        try {
            sql.execute("RELEASE SAVEPOINT " + MARK);
            return true;
        } catch (SQLException failure) {
            if (failure.getErrorCode() == NO_SUCH_SAVEPOINT) {
                return false;
            }
            throw failure;
        }
    }

    @Override
    public void lockOrderingKey(SqlSession sql, String key) throws SQLException {
        sql.update(
                pastSnapshot("INSERT INTO amqp_outbox_key (ordering_key) VALUES (?)"
                        + " ON DUPLICATE KEY UPDATE ordering_key = ordering_key"),
                key);
    }

    @Override
    public boolean insertCounted(SqlSession sql, String insert, String counter, Object... values) throws SQLException {
        String raise = " ON DUPLICATE KEY UPDATE " + counter + " = " + counter + " + 1";
        return sql.upsert(pastSnapshot(insert + raise), values);
    }

    @Override
    public InboxRowStatements inboxRows() {
        return inboxRows;
    }

    @Override
    public void createOffsetRow(SqlSession sql, String reader, String stream) throws SQLException {
        sql.update(
                "INSERT INTO amqp_stream_offset (reader, stream) VALUES (?, ?) ON DUPLICATE KEY UPDATE reader = reader",
                reader,
                stream);
    }

    @Override
    public boolean openOffsetRow(SqlSession sql, String reader, String stream, long offset) throws SQLException {
        sql.update(
                pastSnapshot("INSERT INTO amqp_stream_offset (reader, stream, handling) VALUES (?, ?, ?)"
                        + " ON DUPLICATE KEY UPDATE handling = IF(finished < ?, ?, handling)"),
                reader,
                stream,
                offset,
                offset,
                offset);
        String read = "SELECT finished FROM amqp_stream_offset WHERE reader = ? AND stream = ? FOR UPDATE";
        return sql.numbers(pastSnapshot(read), reader, stream).get(0) < offset;
    }

    /** InnoDB locks an index's entry before its row, and deleting the row needs that entry. */
    @Override
    public List<Long> lockIndexEntries(SqlSession sql, String table, String index, String column, List<Long> ids)
            throws SQLException {
        List<Long> locked = new ArrayList<>();
        for (ValueList some : sql.ids(ids)) {
            locked.addAll(sql.numbers(
                    "SELECT entry.id FROM " + byPrimaryKey(table + " held") + " STRAIGHT_JOIN "
                            + through(table + " entry", index) + " ON entry." + column + " = held." + column
                            + " AND entry.id = held.id WHERE held.id " + some.test() + " FOR UPDATE SKIP LOCKED",
                    some));
        }
        return locked;
    }

    /** A DELETE scans a small table, whichever index it names. In a join it looks each row up. */
    @Override
    public void deleteLocked(SqlSession sql, String table, String column, Object[] keys) throws SQLException {
        for (ValueList some : lists(keys)) {
            String rows = "SELECT ? AS wanted"
                    + " UNION ALL SELECT ?".repeat(some.parameters().size() - 1);
            sql.update(
                    "DELETE " + table + " FROM (" + rows + ") listed STRAIGHT_JOIN " + byPrimaryKey(table) + " ON "
                            + column + " = listed.wanted",
                    some);
        }
    }

    @Override
    public PendingRowQueries pendingRows() {
        return pendingRows;
    }
}
