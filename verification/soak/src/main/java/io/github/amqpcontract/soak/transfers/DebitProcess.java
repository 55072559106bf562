package io.github.amqpcontract.soak.transfers;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.soak.child.ProgressMeter;
import io.github.amqpcontract.soak.transfers.TransferContract.Transfer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;

/** A process whose threads make transfers at a steady rate, each a debit and an outbox row in one transaction. */
final class DebitProcess {
    private static final int THREADS = 4;
    private static final int ROLLED_BACK_ONE_IN = 101;
    private static final long LONGEST_CATCH_UP_NANOS = Duration.ofSeconds(3).toNanos();
    private static final long PAUSE_NANOS = Duration.ofMillis(20).toNanos();

    private final ChildRuntime runtime = new ChildRuntime();
    private final ProgressMeter meter = runtime.meter();
    private final AtomicLong ids = new AtomicLong();
    private final DataSource database;
    private final Outbox outbox;

    private DebitProcess(DataSource database) {
        this.database = database;
        this.outbox = Outbox.of(database);
    }

    /** Arguments: the file with the database's URL, transfers a second. */
    public static void main(String[] arguments) throws IOException {
        var tellers = new DebitProcess(BankTables.open(arguments[0], THREADS));
        long interval = Duration.ofSeconds(THREADS).toNanos() / Integer.parseInt(arguments[1]);
        for (int i = 1; i <= THREADS; i++) {
            new Thread(() -> tellers.work(interval), "teller" + i).start();
        }
    }

    private void work(long interval) {
        var random = ThreadLocalRandom.current();
        long due = System.nanoTime();
        while (!runtime.isStopping()) {
            due = Math.max(due + interval, System.nanoTime() - LONGEST_CATCH_UP_NANOS);
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            try {
                pay(new Transfer(
                        ids.incrementAndGet(),
                        random.nextInt(BankTables.ACCOUNTS),
                        random.nextInt(BankTables.ACCOUNTS),
                        random.nextLong(1, 100_000)));
            } catch (SQLException outage) {
                System.err.println("A transfer failed: " + outage);
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    private void pay(Transfer transfer) throws SQLException {
        long began = System.currentTimeMillis();
        try (Connection connection = database.getConnection()) {
            connection.setAutoCommit(false);
            // The outbox comes first: the account's lock would otherwise keep the order for it.
            var added =
                    outbox.add(connection, TransferContract.CREDIT.message(transfer), "account-" + transfer.payer());
            if (added instanceof Result.Defect<?, ?> defect && defect.cause() instanceof SQLException outage) {
                throw outage;
            }
            added.getOrThrow();
            BankTables.debit(connection, transfer);
            if (transfer.id() % ROLLED_BACK_ONE_IN == 0) {
                connection.rollback();
                runtime.journal().write("rolled-back " + transfer.id());
                return;
            }
            try {
                connection.commit();
            } catch (SQLException unanswered) {
                runtime.journal().write("ambiguous " + transfer.id());
                throw unanswered;
            }
        }
        meter.succeeded(began);
    }
}
