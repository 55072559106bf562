package io.github.amqpcontract.spring;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.Worker;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

/** Gives the worker the application's {@link Middleware} beans, in their {@code @Order}. */
final class MiddlewareBeans {
    private MiddlewareBeans() {}

    /**
     * One for a narrower type than {@code Object} wraps the sources of that type. If another bean has it injected, where it
     * goes is left to that bean, so call this once the customizers exist.
     */
    @SuppressWarnings("unchecked") // each only gets the payloads that its type names
    static void addTo(Worker.Builder worker, Contract contract, ConfigurableListableBeanFactory beans) {
        IdentityHashMap<Object, String> names = new IdentityHashMap<>();
        beans.getBeansOfType(Middleware.class).forEach((name, bean) -> names.put(bean, name));
        List<Source<?>> sources = contract.check().getOrThrow().sources();
        beans.getBeanProvider(Middleware.class).orderedStream().forEach(bean -> {
            String name = names.get(bean);
            Class<?> payload = name == null ? Object.class : payloadOf(name, bean, beans);
            if (payload == Object.class) {
                worker.use((Middleware<Object>) bean);
            } else if (name != null && beans.getDependentBeans(name).length == 0) {
                sources.stream()
                        .filter(source ->
                                payload.isAssignableFrom(source.schema().type()))
                        .forEach(source -> worker.use((Source<Object>) source, (Middleware<Object>) bean));
            }
        });
    }

    /** A lambda's class has no type argument, so its bean's method tells. */
    private static Class<?> payloadOf(String name, Object bean, ConfigurableListableBeanFactory beans) {
        ResolvableType declared = beans.containsBeanDefinition(name)
                ? beans.getMergedBeanDefinition(name).getResolvableType()
                : ResolvableType.NONE;
        return Stream.of(declared, ResolvableType.forClass(AopUtils.getTargetClass(bean)))
                .<Class<?>>map(type -> type.as(Middleware.class).getGeneric(0).resolve(Object.class))
                .filter(payload -> payload != Object.class)
                .findFirst()
                .orElse(Object.class);
    }
}
