package io.github.amqpcontract.springchecks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.springtest.AutoConfigureTestBroker;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.workflow.Step;
import io.github.amqpcontract.workflow.Workflow;
import io.github.amqpcontract.workflow.WorkflowRunner;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** A workflow in Hibernate's transactions, tested as a user would test it. */
@SpringBootTest(classes = {SpringApplications.AutoConfigured.class, WorkflowApplicationTest.Reminding.class})
@AutoConfigureTestBroker
@DirtiesContext
class WorkflowApplicationTest {
    public record Bill(String id) {}

    sealed interface Dunning {}

    record Unpaid(String id, int reminders) implements Dunning {}

    record WrittenOff() implements Dunning {}

    private static final Duration WEEK = Duration.ofDays(7);
    private static final Command<Bill> ISSUE =
            Command.of(Queue.classic("bills").retry(Retry.ttlBackoff()).deadLetterQueue(), Bill.class);
    private static final Command<Bill> REMIND =
            Command.of(Queue.classic("reminders").deadLetterQueue(), Bill.class);

    private static final Workflow<Dunning> DUNNING = Workflow.of("dunning", Dunning.class)
            .key(ISSUE, Bill::id)
            .start(ISSUE, bill -> Step.to(new Unpaid(bill.id(), 0)).timeout(WEEK))
            .onTimeout(
                    Unpaid.class,
                    unpaid -> unpaid.reminders() == 2
                            ? Step.end(new WrittenOff())
                            : Step.to(new Unpaid(unpaid.id(), unpaid.reminders() + 1))
                                    .send(REMIND.message(new Bill(unpaid.id())))
                                    .timeout(WEEK));

    @DynamicPropertySource
    static void database(DynamicPropertyRegistry properties) {
        String url = SpringApplications.DATABASE.newUrl();
        properties.add("spring.datasource.url", () -> url);
        properties.add("amqp-contract.worker.partial", () -> true);
    }

    @Test
    void threeWeeksOfTimeoutsPassInOneCall(TestBroker broker, @Autowired WorkflowRunner<Dunning> dunning) {
        broker.publish(ISSUE, new Bill("B-1"));

        broker.advance(WEEK.multipliedBy(3));

        assertThat(dunning.find("B-1").getOrThrow()).contains(new WrittenOff());
        assertThat(broker.published(REMIND)).hasSize(2);
    }

    static class Reminding {
        @Bean
        Contract contract() {
            return Contract.of(ISSUE, REMIND);
        }

        @Bean
        Workflow<Dunning> dunning() {
            return DUNNING;
        }
    }
}
