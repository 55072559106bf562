package io.github.amqpcontract.soak.transfers;

import io.github.amqpcontract.databases.MySqlProduct;
import io.github.amqpcontract.databases.MySqlServer;
import io.github.amqpcontract.postgres.Postgres;
import io.github.amqpcontract.soak.environment.FaultKind;
import java.util.List;
import java.util.Random;

/** The databases that transfers can go through. On each, commits are as durable as by default. */
public enum SoakDatabase {
    POSTGRESQL,
    MYSQL,
    MARIADB;

    /** A private server with an empty database, and the ways to end it and bring it back. */
    public record RunningServer(String url, Runnable stop, Runnable crash, Runnable resume, Runnable close) {
        public List<FaultKind> faults() {
            return List.of(
                    FaultKind.abrupt("db-restart", 1, random -> restart(stop, random)),
                    FaultKind.abrupt("db-crash", 1, random -> restart(crash, random)));
        }

        private void restart(Runnable end, Random random) throws InterruptedException {
            end.run();
            Thread.sleep(random.nextInt(1000));
            resume.run();
        }
    }

    public RunningServer start() {
        return switch (this) {
            case POSTGRESQL -> postgres();
            case MYSQL -> mysql(MySqlProduct.MYSQL);
            case MARIADB -> mysql(MySqlProduct.MARIADB);
        };
    }

    /** A short log is quick to replay after a crash. */
    private static RunningServer postgres() {
        Postgres server = Postgres.start("max_wal_size=64MB", "checkpoint_timeout=30s");
        return new RunningServer(server.newSchema(), server::stop, server::crash, server::resume, server::close);
    }

    private static RunningServer mysql(MySqlProduct product) {
        MySqlServer server = MySqlServer.start(product);
        return new RunningServer(
                server.newDatabase(product), server::stop, server::crash, server::resume, server::close);
    }
}
