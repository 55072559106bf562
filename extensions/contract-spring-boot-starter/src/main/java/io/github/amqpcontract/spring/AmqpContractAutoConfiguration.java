package io.github.amqpcontract.spring;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.client.CallInterceptor;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.PublishInterceptor;
import io.github.amqpcontract.worker.Handles;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.Worker;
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
@Import({Boot4HealthConfiguration.class, Boot3HealthConfiguration.class})
public final class AmqpContractAutoConfiguration {
    private final ServiceBuilders builders;

    AmqpContractAutoConfiguration(ApplicationContext context, RabbitSettings rabbit, ContractProperties properties) {
        this.builders = new ServiceBuilders(context, rabbit, properties);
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
            ConfigurableListableBeanFactory beans,
            ObjectProvider<ContractHandler> handlers,
            ObjectProvider<Middleware<Object>> middleware,
            ObjectProvider<WorkerCustomizer> customizers,
            ObjectProvider<WorkerStartListener> listeners) {
        return new ManagedWorker(
                builders.contract(),
                () -> {
                    Worker.Builder builder = builders.worker();
                    HandlesBeans.addTo(builder, beans);
                    handlers.orderedStream().forEach(handler -> handler.addTo(builder));
                    middleware.orderedStream().forEach(builder::use);
                    customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
                    return builder;
                },
                listeners);
    }
}
