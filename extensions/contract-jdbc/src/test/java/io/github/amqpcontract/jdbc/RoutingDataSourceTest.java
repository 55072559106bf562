package io.github.amqpcontract.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.jdbc.sql.Transaction;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.lang.reflect.Proxy;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A DataSource that gives each thread its tenant's database, of which a dispatcher's thread sees only one. */
@AmqpTest
class RoutingDataSourceTest extends DatabaseTest {
    private final ThreadLocal<DataSource> tenant = ThreadLocal.withInitial(() -> database);
    private final DataSource routing = (DataSource) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {DataSource.class},
            (source, getConnection, none) -> tenant.get().getConnection());
    private final Outbox routed = Outbox.of(routing);
    private DataSource second;

    @BeforeEach
    void createSecondTenant() {
        second = emptyDatabase();
        JdbcSchema.migrate(second).getOrThrow();
    }

    @Test
    void aDispatcherThatWouldReadAnotherDatabaseThanItsStartersIsRefused(TestBroker broker) {
        tenant.set(second);

        assertThat(error(routed.dispatcher(broker.client(Bank.CONTRACT)).start().map(this::closeAfter))
                        .toString())
                .contains("a dispatcher for each")
                .doesNotContain("jdbc:");
    }

    @Test
    void aMessageThatTheDispatcherWouldNeverSeeIsRefused(TestBroker broker) throws Exception {
        start(routed.dispatcher(broker.client(Bank.CONTRACT)));
        tenant.set(second);

        try (Transaction transaction = Transaction.begin(routing)) {
            assertThat(defect(routed.add(transaction.connection(), Bank.entry(Bank.POSTED, "a", 1))))
                    .hasMessageContaining("a dispatcher for each");
        }
    }

    @Test
    void withADispatcherForEachDatabaseEveryTenantsMessagesAreSent(TestBroker broker) throws Exception {
        int number = 0;
        for (DataSource each : new DataSource[] {database, second}) {
            start(Outbox.of(each).dispatcher(broker.client(Bank.CONTRACT)));
            tenant.set(each);
            try (Transaction transaction = Transaction.begin(routing)) {
                routed.add(transaction.connection(), Bank.entry(Bank.POSTED, "a", ++number))
                        .getOrThrow();
                transaction.commit();
            }
        }

        assertThat(broker.take("ledger", 2)).hasSize(2);
    }
}
