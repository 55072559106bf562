package io.github.amqpcontract.springtest;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.spring.ClientCustomizer;
import io.github.amqpcontract.spring.WorkerCustomizer;
import io.github.amqpcontract.testkit.TestBroker;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Points the application of an {@link AutoConfigureTestBroker} test at a virtual host of its own. */
final class TestBrokerCustomizerFactory implements ContextCustomizerFactory {
    private static final String BEAN = "amqpContractTestBroker";

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        return TestContextAnnotationUtils.hasAnnotation(testClass, AutoConfigureTestBroker.class)
                ? new FreshVirtualHost(testClass)
                : null;
    }

    /** Spring shares an application among tests whose customizers are equal, so the class is part of this one. */
    private record FreshVirtualHost(Class<?> testClass) implements ContextCustomizer {
        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration merged) {
            TestBroker broker = TestBroker.open();
            DefaultListableBeanFactory beans = (DefaultListableBeanFactory) context.getBeanFactory();
            beans.registerSingleton(BEAN, broker);
            // The first to be registered is the last to be closed.
            beans.registerDisposableBean(BEAN, broker::close);
            TestPropertyValues.of("spring.rabbitmq.addresses=" + broker.uri()).applyTo(context);

            Runnable playOwner = () -> context.getBeanProvider(Contract.class).stream()
                    .filter(contract -> contract.check().isOk())
                    .forEach(broker::declareExisting);
            beans.registerSingleton(BEAN + "ForClient", (ClientCustomizer) builder -> playOwner.run());
            beans.registerSingleton(BEAN + "ForWorker", (WorkerCustomizer) builder -> playOwner.run());
        }
    }
}
