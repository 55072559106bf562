package io.github.amqpcontract.soak.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks a bank's books after a run of transfers. Every account began at zero.
 *
 * <pre>
 * account (id, balance)
 * debit   (transfer, payer, payee, cents, turn)  committed with the message; a payer's turns are in commit order
 * credit  (transfer, payer, payee, cents, turn)  one row each time that a handler's writes were committed
 * </pre>
 *
 * The verdict rests on those tables. The journals only say how often a commit went unanswered ({@code ambiguous N}), a
 * transfer was {@code rolled-back N} and a repeat was {@code skipped N}.
 */
public final class TransferAuditor {
    private static final String LOST = "SELECT transfer FROM debit EXCEPT SELECT transfer FROM credit";
    private static final String REPEATED =
            "SELECT transfer FROM credit EXCEPT ALL SELECT DISTINCT transfer FROM credit";
    private static final String UNFOUNDED = """
            SELECT transfer FROM (
              SELECT transfer, payer, payee, cents FROM credit EXCEPT SELECT transfer, payer, payee, cents FROM debit) c""";
    private static final String OUT_OF_ORDER = """
            SELECT transfer FROM (
              SELECT transfer, d.turn, lag(d.turn) OVER (PARTITION BY d.payer ORDER BY c.turn) AS previous
              FROM debit d JOIN (SELECT transfer, min(turn) AS turn FROM credit GROUP BY transfer) c USING (transfer)) t
            WHERE turn < previous""";
    private static final String UNBALANCED = """
            SELECT id FROM (
              SELECT id, balance AS cents FROM account
              UNION ALL SELECT payer, cents FROM debit UNION ALL SELECT payee, -cents FROM debit) t
            GROUP BY id HAVING sum(cents) <> 0""";

    private final Connection books;
    private final List<String> violations = new ArrayList<>();

    private TransferAuditor(Connection books) {
        this.books = books;
    }

    /** Checks the books, and counts the events in a folder's journals. */
    public static SoakOutcome check(Connection books, Path folder, long deadLetters) throws IOException, SQLException {
        return new TransferAuditor(books).outcome(journals(folder), deadLetters);
    }

    private SoakOutcome outcome(List<String> events, long deadLetters) throws SQLException {
        long transfers = numbers("SELECT count(*) FROM debit").get(0);
        long lost = report(LOST, "transfers were debited and never credited");
        long repeated = report(REPEATED, "credits repeat an earlier one");
        long unfounded = report(UNFOUNDED, "credits match no committed debit");
        long late = report(OUT_OF_ORDER, "transfers were credited after a later one of their payer");
        long unbalanced = report(UNBALANCED, "accounts have a balance that their transfers do not add up to");
        if (deadLetters > 0) {
            violations.add(deadLetters + " transfers were dead-lettered, though no handler gave up on one.");
        }
        if (transfers == 0) {
            violations.add("No transfer was committed, so the run shows nothing.");
        }
        List<String> notes = List.of(
                "transfers: %d committed, %d rolled back on purpose; the inbox skipped %d repeats"
                        .formatted(transfers, count(events, "rolled-back "), count(events, "skipped ")),
                "books: %d out of order, %d credits with no debit, %d wrong balances; all balances add up to %d"
                        .formatted(
                                late,
                                unfounded,
                                unbalanced,
                                numbers("SELECT sum(balance) FROM account").get(0)));
        return new SoakOutcome(transfers, count(events, "ambiguous "), lost, repeated, deadLetters, notes, violations);
    }

    private long report(String query, String what) throws SQLException {
        List<Long> found = numbers(query);
        if (!found.isEmpty()) {
            violations.add("%d %s, among them %s"
                    .formatted(
                            found.size(), what, found.stream().sorted().limit(5).toList()));
        }
        return found.size();
    }

    private List<Long> numbers(String query) throws SQLException {
        List<Long> numbers = new ArrayList<>();
        try (Statement statement = books.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                numbers.add(rows.getLong(1));
            }
        }
        return numbers;
    }

    private static List<String> journals(Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        try (var journals = Files.newDirectoryStream(folder, "*.journal")) {
            for (Path journal : journals) {
                lines.addAll(Files.readAllLines(journal));
            }
        }
        return lines;
    }

    private static long count(List<String> lines, String event) {
        return lines.stream().filter(line -> line.startsWith(event)).count();
    }
}
