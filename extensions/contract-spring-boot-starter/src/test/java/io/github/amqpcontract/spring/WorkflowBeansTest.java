package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.databases.ChosenDatabase;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.workflow.Step;
import io.github.amqpcontract.workflow.Workflow;
import io.github.amqpcontract.workflow.WorkflowRunner;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.support.TransactionSynchronizationManager;

@AmqpTest
class WorkflowBeansTest {
    public record Ticket(String id) {}

    sealed interface Sale {}

    record Held(String id) implements Sale {}

    record Lapsed() implements Sale {}

    record Visit(boolean inTransaction) {}

    @AutoClose
    static final ChosenDatabase DATABASE = ChosenDatabase.start();

    private static final Command<Ticket> HOLD = command("hold");
    private static final Command<Ticket> ENTER = command("enter");
    private static final Command<Ticket> FREE = command("free");

    static class Flows {
        @Bean
        Workflow<Sale> sale() {
            return Workflow.of("sale", Sale.class)
                    .key(HOLD, Ticket::id)
                    .start(HOLD, ticket -> Step.to(new Held(ticket.id())).timeout(Duration.ofMinutes(15)))
                    .onTimeout(Held.class, held -> Step.end(new Lapsed()).send(FREE.message(new Ticket(held.id()))));
        }

        @Bean
        Workflow<Visit> visit() {
            return Workflow.of("visit", Visit.class)
                    .key(ENTER, Ticket::id)
                    .start(
                            ENTER,
                            ticket ->
                                    Step.end(new Visit(TransactionSynchronizationManager.isActualTransactionActive())));
        }
    }

    record Desk(WorkflowRunner<Sale> sales, WorkflowRunner<Visit> visits) {}

    @Test
    void eachWorkflowBeanRunsInSpringsTransactionsWithMetersAndHealthAlsoAfterARestart(TestBroker broker) {
        application(broker)
                .withBean(SimpleMeterRegistry.class)
                .withPropertyValues("amqp-contract.outbox.migrate=true")
                .run(context -> {
                    Desk desk = context.getBean(Desk.class);
                    broker.publish(HOLD, new Ticket("T-1"));
                    broker.publish(ENTER, new Ticket("T-1"));
                    broker.awaitQuiet();
                    assertThat(desk.visits().find("T-1").getOrThrow()).contains(new Visit(true));

                    context.stop();
                    assertThat(desk.sales().health().state()).isEqualTo(Health.State.CLOSED);
                    context.start();
                    broker.advance(Duration.ofMinutes(15));

                    assertThat(desk.sales().find("T-1").getOrThrow()).contains(new Lapsed());
                    assertThat(broker.published(FREE)).containsExactly(new Ticket("T-1"));
                    assertThat(context.getBean(HealthIndicator.class)
                                    .health()
                                    .getDetails()
                                    .get("workflow sale"))
                            .asString()
                            .contains("RUNNING");
                    MeterRegistry registry = context.getBean(MeterRegistry.class);
                    context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(registry));
                    assertThat(registry.get("amqp.contract.workflow.events")
                                    .tags("workflow", "sale", "event", "started")
                                    .functionCounter()
                                    .count())
                            .isOne();
                });
    }

    @Test
    void withItsWorkerOffAnApplicationFiresNoTimeoutsAndNeedsNoTablesToStart(TestBroker broker) {
        application(broker)
                .withPropertyValues("amqp-contract.worker.enabled=false", "amqp-contract.outbox.dispatch=false")
                .run(context -> assertThat(
                                context.getBean(Desk.class).sales().health().state())
                        .isEqualTo(Health.State.CLOSED));
    }

    @Test
    void aMistakeStopsTheStartAndSaysWhatToDo(TestBroker broker) {
        application(broker)
                .withPropertyValues("amqp-contract.outbox.dispatch=false")
                .run(context -> assertThat(context.getStartupFailure())
                        .hasStackTraceContaining("workflow \"sale\" cannot start")
                        .hasStackTraceContaining("amqp-contract.outbox.migrate=true"));
        application(broker)
                .withBean(WorkflowCustomizer.class, () -> (workflow, builder) -> builder.keepEnded(Duration.ZERO))
                .run(context -> assertThat(context.getStartupFailure()).hasStackTraceContaining("keepEnded"));
        TestApplications.publisher(broker)
                .withUserConfiguration(Flows.class)
                .run(context -> assertThat(context.getStartupFailure()).hasStackTraceContaining("no database"));
    }

    private static ApplicationContextRunner application(TestBroker broker) {
        return TestApplications.bare("spring.rabbitmq.addresses=" + broker.uri())
                .withConfiguration(AutoConfigurations.of(
                        WorkflowAutoConfiguration.class,
                        HandlerTransactionsAutoConfiguration.class,
                        OutboxAutoConfiguration.class,
                        ContractMetricsAutoConfiguration.class,
                        DataSourceTransactionManagerAutoConfiguration.class,
                        DataSourceAutoConfiguration.class))
                .withBean(Contract.class, () -> Contract.of(HOLD, ENTER, FREE))
                .withUserConfiguration(Flows.class, Desk.class)
                .withPropertyValues("spring.datasource.url=" + DATABASE.newUrl(), "amqp-contract.worker.partial=true");
    }

    private static Command<Ticket> command(String queue) {
        return Command.of(Queue.classic(queue).retry(Retry.immediateRequeue()).deadLetterQueue(), Ticket.class);
    }
}
