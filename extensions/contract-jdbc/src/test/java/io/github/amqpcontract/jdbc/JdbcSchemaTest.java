package io.github.amqpcontract.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.security.MessageDigest;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;

class JdbcSchemaTest extends DatabaseTest {
    @Test
    void manyStartersMigrateAtOnce() throws Exception {
        DataSource empty = emptyDatabase();
        CyclicBarrier together = new CyclicBarrier(8);
        List<Future<Integer>> starters = IntStream.range(0, 8)
                .mapToObj(i -> inBackground(() -> {
                    together.await();
                    return JdbcSchema.migrate(empty).getOrThrow();
                }))
                .toList();

        for (Future<Integer> starter : starters) {
            assertThat(starter.get()).isEqualTo(4);
        }
        assertThat(Outbox.of(empty).backlog().getOrThrow().pending()).isZero();
    }

    @Test
    void migratingAgainKeepsRowsAndWaitsForNoWriter() throws Exception {
        post(Bank.POSTED, "a", 1, 1);
        try (Connection open = begin()) {
            outbox.add(open, Bank.entry(Bank.POSTED, "a", 2), "a").getOrThrow();

            assertThat(JdbcSchema.migrate(database).getOrThrow()).isEqualTo(4);
            open.commit();
        }
        awaitBacklog(2, 0);
    }

    @Test
    void leavesTablesOfALaterReleaseAlone() throws Exception {
        execute("INSERT INTO amqp_schema_version VALUES (99)");

        assertThat(JdbcSchema.migrate(database).getOrThrow()).isEqualTo(99);
    }

    @Test
    void flywayAppliesTheFilesBesideAnApplicationsOwnTables() throws Exception {
        database = emptyDatabase();
        outbox = Outbox.of(database);
        execute("CREATE TABLE orders (id bigint)");

        assertThat(flyway(database).migrate().migrationsExecuted).isEqualTo(4);

        post(Bank.POSTED, "a", 1, 1);
        assertThat(column("SELECT version FROM amqp_schema_version")).containsExactlyInAnyOrder("1", "2", "3", "4");
        assertThat(JdbcSchema.migrate(database).getOrThrow()).isEqualTo(4);
        awaitBacklog(1, 0);
    }

    @Test
    void flywayTakesOverFromTheLibrary() throws Exception {
        post(Bank.POSTED, "a", 1, 1);

        assertThat(flyway(database).migrate().success).isTrue();

        awaitBacklog(1, 0);
    }

    /** Flyway refuses to start on a database whose applied file has changed. Add a new version instead. */
    @Test
    void aReleasedFileNeverChanges() throws Exception {
        List<String> digests = new ArrayList<>();
        for (String name : List.of("V1__outbox_inbox_and_offsets.sql", "V2__scheduled_messages.sql")) {
            try (InputStream file =
                    JdbcSchema.class.getResourceAsStream("/db/amqp-contract/" + engine.vendor() + "/" + name)) {
                byte[] text =
                        new String(file.readAllBytes(), UTF_8).replace("\r", "").getBytes(UTF_8);
                digests.add(HexFormat.of()
                        .formatHex(MessageDigest.getInstance("SHA-256").digest(text), 0, 8));
            }
        }

        assertThat(digests).isEqualTo(engine.releasedFileDigests());
    }

    @Test
    void aMissingDatabaseIsADefect() throws Exception {
        assertThat(defect(JdbcSchema.migrate(null))).hasMessageContaining("DataSource");
    }

    private Flyway flyway(DataSource dataSource) {
        String vendor = engine.vendor();
        Flyway flyway = Flyway.configure()
                .dataSource(dataSource)
                .locations("classpath:db/amqp-contract/" + vendor)
                .table("amqp_flyway_history")
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load();
        return flyway;
    }
}
