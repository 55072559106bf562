package io.github.amqpcontract.spring;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.BeanNameAware;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Starts after the application's own beans and stops before them.
 *
 * <p>No phase is later than the default one, which the application's beans may have too. Within it, Spring orders by
 * dependency, and waits for a dependent's stop only if that blocks. So subclasses stop on the calling thread.
 */
abstract class LastToStart implements SmartLifecycle, BeanNameAware, BeanFactoryAware {
    private String name = "";

    @Override
    public void setBeanName(String name) {
        this.name = name;
    }

    @Override
    public void setBeanFactory(BeanFactory factory) {
        if (factory instanceof ConfigurableListableBeanFactory beans) {
            for (String other : beans.getBeanNamesForType(SmartLifecycle.class, false, false)) {
                if (!beans.isTypeMatch(other, LastToStart.class)) {
                    beans.registerDependentBean(other, name);
                }
            }
        }
    }
}
