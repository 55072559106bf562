package io.github.amqpcontract.soak.transfers;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.postgres.Postgres;
import io.github.amqpcontract.soak.check.SoakOutcome;
import io.github.amqpcontract.soak.check.TransferAuditor;
import io.github.amqpcontract.soak.transfers.TransferContract.Transfer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransferAuditTest {
    /** The first two share a payer. */
    private static final List<Transfer> TRANSFERS =
            List.of(new Transfer(0, 1, 2, 10), new Transfer(1, 1, 3, 20), new Transfer(2, 2, 1, 40));

    @AutoClose
    static final Postgres POSTGRES = Postgres.start("fsync=off");

    @TempDir
    Path folder;

    @AutoClose
    Connection books;

    @BeforeEach
    void openBooks() throws SQLException {
        books = DriverManager.getConnection(POSTGRES.newSchema());
        BankTables.create(books);
    }

    @Test
    void soundBooksPassInAnyOrderAcrossPayers() throws Exception {
        Files.writeString(folder.resolve("tellers.journal"), "ambiguous 2\nrolled-back 3\n");

        SoakOutcome outcome = audit("012", "201", false);

        assertThat(outcome.violations()).isEmpty();
        assertThat(List.of(outcome.confirmed(), outcome.ambiguous(), outcome.lost(), outcome.repeated()))
                .containsExactly(3L, 1L, 0L, 0L);
    }

    @ParameterizedTest
    @CsvSource({
        "012, 02,    false, 1, 0, never credited",
        "012, 02,    false, 1, 0, do not add up",
        "012, 01200, false, 0, 2, repeat an earlier one",
        "01,  012,   false, 0, 0, match no committed debit",
        "012, 102,   false, 0, 0, after a later one",
        "012, 012,   true,  0, 0, dead-lettered",
        "'',  '',    false, 0, 0, shows nothing"
    })
    void aBrokenPromiseIsNamed(String debits, String credits, boolean dead, long lost, long repeated, String violation)
            throws Exception {
        SoakOutcome outcome = audit(debits, credits, dead);

        assertThat(List.of(outcome.lost(), outcome.repeated())).containsExactly(lost, repeated);
        assertThat(outcome.healthyDead()).isEqualTo(dead ? 1 : 0);
        assertThat(outcome.violations()).anySatisfy(text -> assertThat(text).contains(violation));
    }

    /** Each digit is a transfer. */
    private SoakOutcome audit(String debits, String credits, boolean hasDeadLetters) throws Exception {
        for (int digit : debits.chars().toArray()) {
            BankTables.debit(books, TRANSFERS.get(digit - '0'));
        }
        for (int digit : credits.chars().toArray()) {
            BankTables.credit(books, TRANSFERS.get(digit - '0'));
        }
        return TransferAuditor.check(books, folder, hasDeadLetters ? 1 : 0);
    }
}
