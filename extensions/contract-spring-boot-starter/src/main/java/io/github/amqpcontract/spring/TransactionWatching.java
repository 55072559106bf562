package io.github.amqpcontract.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.core.PriorityOrdered;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.util.ClassUtils;

/** Gives each transaction manager bean a {@link TransactionWatcher}. It is early, as a manager may be made early too. */
@ConditionalOnClass(DataSourceUtils.class)
final class TransactionWatching implements BeanPostProcessor, BeanFactoryAware, PriorityOrdered {
    private static final String POOL_METADATA = "org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata";

    private Function<DataSource, Optional<Semaphore>> shares = any -> Optional.empty();

    @Override
    public void setBeanFactory(BeanFactory beans) {
        if (ClassUtils.isPresent(POOL_METADATA, getClass().getClassLoader())) {
            shares = new PoolShares(beans);
        }
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof ConfigurableTransactionManager manager) {
            List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
            listeners.add(new TransactionWatcher(manager, shares));
            manager.setTransactionExecutionListeners(listeners);
        }
        return bean;
    }
}
