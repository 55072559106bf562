package io.github.amqpcontract.spring;

import io.github.amqpcontract.workflow.Workflow;
import io.github.amqpcontract.workflow.WorkflowRunner;

/** A bean that adjusts the runner of each {@link Workflow} bean. Customizers run in {@code @Order}. */
@FunctionalInterface
public interface WorkflowCustomizer {
    void customize(Workflow<?> workflow, WorkflowRunner.Builder<?> builder);
}
