package io.github.amqpcontract.testkit;

import io.github.amqpcontract.testkit.broker.SharedBroker;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Opens a test's {@link TestBroker} when it first asks for one, and closes it afterwards. */
final class AmqpExtension implements ParameterResolver, AfterEachCallback {
    private static final Namespace NAMESPACE = Namespace.create(AmqpExtension.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == TestBroker.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException("A TestBroker belongs to one test. Take it in the test or in a"
                    + " @BeforeEach method, or call TestBroker.open() and close it yourself.");
        }
        var store = context.getStore(NAMESPACE);
        TestBroker broker = store.get(context.getUniqueId(), TestBroker.class);
        if (broker == null) {
            broker = new TestBroker(
                    SharedBroker.shared(), isExclusive(context) ? BrokerLease.Kind.EXCLUSIVE : BrokerLease.Kind.SHARED);
            store.put(context.getUniqueId(), broker);
        }
        return broker;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        TestBroker broker = context.getStore(NAMESPACE).remove(context.getUniqueId(), TestBroker.class);
        if (broker != null) {
            broker.close();
        }
    }

    private static boolean isExclusive(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getElement(), ExclusiveBroker.class)
                || context.getParent().map(AmqpExtension::isExclusive).orElse(false);
    }
}
