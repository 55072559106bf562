package io.github.amqpcontract.spring;

import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.workflow.Workflow;
import io.github.amqpcontract.workflow.WorkflowRunner;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.datasource.DataSourceUtils;

/** Runs each {@link Workflow} bean. Public only so that an application can exclude it, or a test slice import it. */
@AutoConfiguration(after = {OutboxAutoConfiguration.class, HandlerTransactionsAutoConfiguration.class})
@ConditionalOnClass({Workflow.class, DataSourceUtils.class})
@ConditionalOnBean({Workflow.class, TransactionalInbox.class, TransactionalOutbox.class})
@Import(WorkflowRunnerBeans.class)
public final class WorkflowAutoConfiguration {
    /** A constant, which the compiler copies: a class that must do without contract-workflow uses it too. */
    static final String WORKFLOWS = "amqpContractWorkflows";

    WorkflowAutoConfiguration() {}

    @Bean(WORKFLOWS)
    ManagedWorkflows amqpContractWorkflows(
            ObjectProvider<Workflow<?>> workflows,
            DataSource dataSource,
            TransactionalInbox inbox,
            Outbox outbox,
            ContractProperties properties,
            ObjectProvider<ManagedDispatcher> dispatcher,
            ObjectProvider<WorkflowCustomizer> customizers) {
        if (DataSources.routes(dataSource)) {
            throw new StartupFailure(
                    "The application's DataSource routes to several databases, and a workflow's runner would fire the"
                            + " timeouts of only one.",
                    "Do not make the Workflow a bean. Start a WorkflowRunner on its database's own DataSource.");
        }
        ManagedDispatcher local = dispatcher.getIfAvailable();
        return new ManagedWorkflows(
                workflows.orderedStream().distinct().toList(),
                workflow -> {
                    WorkflowRunner.Builder<?> builder = WorkflowRunner.of(workflow, dataSource)
                            .inbox(inbox.inbox())
                            .outbox(outbox)
                            .afterCommit(local == null ? () -> {} : local::wake);
                    customizers.orderedStream().forEach(customizer -> customizer.customize(workflow, builder));
                    return builder;
                },
                !Boolean.FALSE.equals(properties.worker().enabled()));
    }

    @Bean
    ContractHandler amqpContractWorkflowHandlers(ManagedWorkflows workflows) {
        return new ContractHandler(worker -> {
            workflows.runners().forEach(runner -> runner.addTo(worker));
            return worker;
        });
    }
}
