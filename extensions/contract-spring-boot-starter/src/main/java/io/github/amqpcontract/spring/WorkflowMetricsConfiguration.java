package io.github.amqpcontract.spring;

import io.github.amqpcontract.micrometer.WorkflowMetrics;
import io.github.amqpcontract.workflow.Workflow;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** The meters of each workflow that the starter runs. */
@ConditionalOnClass(Workflow.class)
final class WorkflowMetricsConfiguration {
    record EachWorkflow(List<WorkflowMetrics> all) implements MeterBinder, AutoCloseable {
        @Override
        public void bindTo(MeterRegistry registry) {
            all.forEach(metrics -> metrics.bindTo(registry));
        }

        @Override
        public void close() {
            all.forEach(WorkflowMetrics::close);
        }
    }

    @Bean
    @ConditionalOnBean(ManagedWorkflows.class)
    @ConditionalOnMissingBean(WorkflowMetrics.class)
    EachWorkflow amqpContractWorkflowMetrics(ManagedWorkflows workflows) {
        return new EachWorkflow(
                workflows.runners().stream().map(WorkflowMetrics::of).toList());
    }
}
