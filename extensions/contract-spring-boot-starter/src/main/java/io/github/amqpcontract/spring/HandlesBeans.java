package io.github.amqpcontract.spring;

import io.github.amqpcontract.worker.Handles;
import io.github.amqpcontract.worker.Worker;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ListableBeanFactory;

/** Gives the worker the application's {@link Handles} beans, as Spring has proxied them. */
final class HandlesBeans {
    private HandlesBeans() {}

    static void addTo(Worker.Builder worker, ListableBeanFactory beans) {
        beans.getBeansWithAnnotation(Handles.class).forEach((name, bean) -> {
            if (bean instanceof Advised) {
                requireProxiedMethods(name, bean);
            }
            worker.handlers(bean);
        });
    }

    /** A final method would run on the proxy itself, whose fields are null. */
    private static void requireProxiedMethods(String name, Object bean) {
        if (AopUtils.isJdkDynamicProxy(bean)) {
            throw new StartupFailure(
                    "The @Handles bean " + name + " is proxied by its interfaces, which hides its handlers.",
                    "Leave spring.aop.proxy-target-class at true.");
        }
        for (Method method : AopUtils.getTargetClass(bean).getDeclaredMethods()) {
            if ((HandlerMethods.isHandler(method) || HandlerMethods.isSuspendingHandler(method))
                    && Modifier.isFinal(method.getModifiers())
                    && !Modifier.isPrivate(method.getModifiers())) {
                throw new StartupFailure(
                        "The method " + method.getName() + " of the @Handles bean " + name
                                + " is final, so Spring cannot proxy it.",
                        "Remove final, or in Kotlin add open.");
            }
        }
    }
}
