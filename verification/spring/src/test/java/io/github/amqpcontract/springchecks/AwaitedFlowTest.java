package io.github.amqpcontract.springchecks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.spring.Once;
import io.github.amqpcontract.spring.TransactionalOutbox;
import io.github.amqpcontract.spring.WorkerCustomizer;
import io.github.amqpcontract.springtest.AutoConfigureTestBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Handles;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.transaction.support.TransactionTemplate;

@SpringBootTest(
        classes = {SpringApplications.AutoConfigured.class, AwaitedFlowTest.Library.class},
        properties = "amqp-contract.outbox.migrate=true")
@AutoConfigureTestBroker
class AwaitedFlowTest {
    public record Loan(String book) {}

    public static final class Loans {
        public static final Command<Loan> LEND =
                Command.of(Queue.classic("lend").deadLetterQueue(), Loan.class);
        public static final Command<Loan> SHELVE =
                Command.of(Queue.classic("shelve").deadLetterQueue(), Loan.class);
        public static final Command<Loan> RECALL =
                Command.of(Queue.classic("recall").deadLetterQueue(), Loan.class);

        private Loans() {}
    }

    @Handles(value = Loans.class, only = "LEND")
    static class Desk {
        private final TransactionalOutbox outbox;

        Desk(TransactionalOutbox outbox) {
            this.outbox = outbox;
        }

        @Once
        public Result<Void, HandlerError> lend(Delivery<Loan> delivery) {
            Loan loan = delivery.payload();
            return Handler.after(outbox.addAll(List.of(
                    Loans.SHELVE.message(loan), Loans.RECALL.message(loan).delay(Duration.ofDays(21)))));
        }
    }

    static class Library {
        @Bean
        Contract contract() {
            return Contract.of(Loans.class);
        }

        @Bean
        WorkerCustomizer partial() {
            return Worker.Builder::partial;
        }

        @Bean
        Desk desk(TransactionalOutbox outbox) {
            return new Desk(outbox);
        }
    }

    @DynamicPropertySource
    static void database(DynamicPropertyRegistry properties) {
        String url = SpringApplications.DATABASE.newUrl();
        properties.add("spring.datasource.url", () -> url);
    }

    /** The second run shares the application and the broker, and must not see the first one's messages. */
    @RepeatedTest(2)
    void theApplicationsWorkerAndOutboxAreAwaitedAndAdvanced(TestBroker broker) {
        Loan loan = new Loan("Emma");
        broker.publish(Loans.LEND, loan);

        broker.awaitQuiet();
        assertThat(broker.published(Loans.SHELVE)).containsExactly(loan);
        assertThat(broker.published(Loans.RECALL)).isEmpty();

        broker.advance(Duration.ofDays(21));
        assertThat(broker.published(Loans.RECALL)).containsExactly(loan);
    }

    @Test
    void aBeanWithAnOutboxRunsWithNoApplication() {
        var database = new DriverManagerDataSource(SpringApplications.DATABASE.newUrl());
        JdbcSchema.migrate(database).getOrThrow();
        Desk desk = new Desk(TransactionalOutbox.of(database));
        Delivery<Loan> delivery = Delivery.of(Loans.LEND, new Loan("Emma")).getOrThrow();

        new TransactionTemplate(new DataSourceTransactionManager(database))
                .executeWithoutResult(transaction -> desk.lend(delivery).getOrThrow());

        assertThat(Outbox.of(database).unsent(Loans.RECALL).getOrThrow()).containsExactly(new Loan("Emma"));
    }
}
