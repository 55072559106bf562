package io.github.amqpcontract.spring;

import io.github.amqpcontract.jdbc.Inbox;
import io.github.amqpcontract.jdbc.OffsetStore;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * The beans that run handlers in Spring's transactions. They are lazy, so an application that injects none needs no
 * transaction manager. Public only so that an application can exclude it, or a test slice import it.
 */
@AutoConfiguration(after = OutboxAutoConfiguration.class)
@ConditionalOnClass({Inbox.class, DataSourceUtils.class})
@ConditionalOnSingleCandidate(DataSource.class)
public final class HandlerTransactionsAutoConfiguration {
    private final DataSource dataSource;

    HandlerTransactionsAutoConfiguration(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    @Bean
    @Lazy
    HandlerTransactions amqpContractHandlerTransactions(PlatformTransactionManager manager) {
        return new HandlerTransactions(new SpringTransactionRunner(manager, dataSource));
    }

    @Bean
    @Lazy
    TransactionalInbox amqpContractTransactionalInbox(PlatformTransactionManager manager) {
        return new TransactionalInbox(Inbox.of(dataSource), new SpringTransactionRunner(manager, dataSource));
    }

    @Bean
    @Lazy
    TransactionalOffsetStore amqpContractTransactionalOffsetStore(PlatformTransactionManager manager) {
        return new TransactionalOffsetStore(
                OffsetStore.of(dataSource).transactions(new SpringTransactionRunner(manager, dataSource)));
    }
}
