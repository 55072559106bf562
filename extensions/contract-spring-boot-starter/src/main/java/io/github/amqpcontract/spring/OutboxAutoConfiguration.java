package io.github.amqpcontract.spring;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DataSourceUtils;

/** The outbox's beans. Public only so that an application can exclude it, or a test slice import it. */
@AutoConfiguration(
        after = AmqpContractAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
            "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration" // in Spring Boot 3
        })
// Flyway refuses a schema that has tables before its first run, so ours come after the application's.
@DependsOnDatabaseInitialization
@ConditionalOnClass({Outbox.class, DataSourceUtils.class})
@ConditionalOnSingleCandidate(DataSource.class)
@EnableConfigurationProperties(ContractProperties.class)
public final class OutboxAutoConfiguration {
    private final DataSource dataSource;

    OutboxAutoConfiguration(DataSource dataSource, ContractProperties properties) {
        this.dataSource = dataSource;
        if (properties.outbox().dispatch() && properties.client().enabled() && DataSources.routes(dataSource)) {
            throw new StartupFailure(
                    "The application's DataSource routes to several databases, and the starter's outbox dispatcher would"
                            + " send the messages of only one.",
                    "Set amqp-contract.outbox.dispatch=false. Then, for each database in which the application adds"
                            + " messages, declare the bean Outbox.of(database).dispatcher(client).start().getOrThrow().");
        }
        if (properties.outbox().migrate() && !TrainingRun.isUnderWay()) {
            JdbcSchema.migrate(dataSource).getOrThrow();
        }
    }

    @Bean
    @ConditionalOnMissingBean
    Outbox amqpContractOutbox(ObjectProvider<OutboxTraceHeaders> tracing) {
        OutboxTraceHeaders headers = tracing.getIfAvailable();
        return headers == null ? Outbox.of(dataSource) : Outbox.of(dataSource).headers(headers.supplier());
    }

    @Bean
    TransactionalOutbox amqpContractTransactionalOutbox(Outbox outbox, ObjectProvider<ManagedDispatcher> dispatcher) {
        ManagedDispatcher local = dispatcher.getIfAvailable();
        return new TransactionalOutbox(outbox, dataSource, local == null ? () -> {} : local::wake);
    }

    @Bean
    HealthParts amqpContractDispatcherBeans(ListableBeanFactory beans) {
        return report -> beans.getBeansOfType(OutboxDispatcher.class)
                .forEach((name, dispatcher) -> report.accept(name, dispatcher.health()));
    }

    @Bean
    @ConditionalOnBean(Client.class)
    @ConditionalOnBooleanProperty(name = "amqp-contract.outbox.dispatch", matchIfMissing = true)
    ManagedDispatcher amqpContractDispatcher(
            Outbox outbox, Client client, ObjectProvider<DispatcherCustomizer> customizers) {
        return new ManagedDispatcher(() -> {
            OutboxDispatcher.Builder builder = outbox.dispatcher(client);
            customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
            return builder;
        });
    }
}
