package io.github.amqpcontract.spring;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.StateMachine;
import io.github.amqpcontract.client.CallInterceptor;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.PublishInterceptor;
import io.github.amqpcontract.worker.Handles;
import io.github.amqpcontract.worker.Worker;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;

/** The starter's beans. Public only so that an application can exclude it, or a test slice import it. */
@AutoConfiguration
@EnableConfigurationProperties({RabbitSettings.class, ContractProperties.class})
@Import({Boot4HealthConfiguration.class, Boot3HealthConfiguration.class, TransactionWatching.class})
public final class AmqpContractAutoConfiguration {
    private final ServiceBuilders builders;

    AmqpContractAutoConfiguration(ApplicationContext context, RabbitSettings rabbit, ContractProperties properties) {
        this.builders = new ServiceBuilders(context, rabbit, properties);
    }

    @Bean
    static HandlerMethodsPostProcessor amqpContractHandlerMethods(ConfigurableListableBeanFactory beans) {
        return new HandlerMethodsPostProcessor(beans);
    }

    @Bean
    @ConditionalOnBean(Contract.class)
    @ConditionalOnBooleanProperty(name = "amqp-contract.client.enabled", matchIfMissing = true)
    @ConditionalOnMissingBean
    Client amqpContractClient(
            ConfigurableListableBeanFactory beans,
            ObjectProvider<PublishInterceptor> publishInterceptors,
            ObjectProvider<CallInterceptor> callInterceptors,
            ObjectProvider<ClientCustomizer> customizers) {
        if (TrainingRun.isUnderWay()) {
            return TrainingRun.client(builders.contract());
        }
        Client.Builder builder = builders.client();
        if (onlyConsumes(beans)) {
            builder.publishes();
        }
        publishInterceptors.orderedStream().forEach(builder::interceptPublish);
        callInterceptors.orderedStream().forEach(builder::interceptCall);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        return StartupFailure.unless(builder.connect(), "client");
    }

    /**
     * Whether the application has handlers, and the client is being made for no other bean. Spring makes the application's
     * beans before ours, so one that injects the client would be in creation now too.
     */
    private static boolean onlyConsumes(ConfigurableListableBeanFactory beans) {
        long inCreation = Stream.of(beans.getBeanDefinitionNames())
                .filter(beans::isCurrentlyInCreation)
                .count();
        return inCreation == 1
                && beans.getBeanNamesForType(ContractHandler.class, true, false).length
                                + beans.getBeanNamesForAnnotation(Handles.class).length
                        > 0;
    }

    @Bean
    @Conditional(OnWorkerWanted.class)
    @ConditionalOnBooleanProperty(name = "amqp-contract.worker.enabled", matchIfMissing = true)
    @ConditionalOnMissingBean(Worker.class)
    ManagedWorker amqpContractWorker(
            ApplicationContext context,
            ConfigurableListableBeanFactory beans,
            ObjectProvider<ContractHandler> handlers,
            ObjectProvider<WorkerCustomizer> customizers) {
        Contract contract = builders.contract();
        if (beans.getBeanNamesForType(StateMachine.class, true, false).length > 0
                && !beans.containsBean(WorkflowAutoConfiguration.WORKFLOWS)) {
            throw new StartupFailure(
                    "The application has a Workflow bean, and no database to run it on.",
                    "Add spring-boot-starter-jdbc, and give the application one DataSource, or one that is @Primary.");
        }
        return new ManagedWorker(context, contract, outermost -> {
            Worker.Builder builder = builders.worker().use(outermost);
            if (HandlerMethodsPostProcessor.HAS_TRANSACTIONS) {
                builder.use(new DatabaseMiddleware());
            }
            HandlesBeans.addTo(builder, beans);
            handlers.orderedStream().forEach(handler -> handler.addTo(builder));
            List<WorkerCustomizer> customizing = customizers.orderedStream().toList();
            MiddlewareBeans.addTo(builder, contract, beans);
            customizing.forEach(customizer -> customizer.customize(builder));
            return builder;
        });
    }
}
