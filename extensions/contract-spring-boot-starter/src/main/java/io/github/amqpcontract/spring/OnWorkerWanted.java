package io.github.amqpcontract.spring;

import io.github.amqpcontract.StateMachine;
import io.github.amqpcontract.worker.Handles;
import org.springframework.boot.autoconfigure.condition.AnyNestedCondition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;

/** Matches an application that has a handler, or says that it should have. Any other only publishes. */
final class OnWorkerWanted extends AnyNestedCondition {
    OnWorkerWanted() {
        super(ConfigurationPhase.REGISTER_BEAN);
    }

    @ConditionalOnBean(ContractHandler.class)
    static final class HasHandler {}

    @ConditionalOnBean(annotation = Handles.class)
    static final class HasHandlerClass {}

    @ConditionalOnBean(StateMachine.class)
    static final class HasWorkflow {}

    @ConditionalOnBooleanProperty("amqp-contract.worker.enabled")
    static final class Enabled {}
}
