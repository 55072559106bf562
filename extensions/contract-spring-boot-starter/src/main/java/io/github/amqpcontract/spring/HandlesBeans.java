package io.github.amqpcontract.spring;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handles;
import io.github.amqpcontract.worker.Worker;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Gives the worker the application's {@link Handles} beans, as Spring has proxied them. */
final class HandlesBeans {
    private HandlesBeans() {}

    static void addTo(Worker.Builder worker, ListableBeanFactory beans) {
        beans.getBeansWithAnnotation(Handles.class).forEach((name, bean) -> {
            if (bean instanceof Advised proxy) {
                requireProxiedMethods(name, bean);
                if (ClassUtils.isPresent(
                        "org.springframework.transaction.interceptor.TransactionInterceptor",
                        HandlesBeans.class.getClassLoader())) {
                    RollbackUnlessOk.addTo(proxy);
                }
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
            if (isHandler(method)
                    && Modifier.isFinal(method.getModifiers())
                    && !Modifier.isPrivate(method.getModifiers())) {
                throw new StartupFailure(
                        "The method " + method.getName() + " of the @Handles bean " + name
                                + " is final, so Spring cannot proxy it.",
                        "Remove final, or in Kotlin add open.");
            }
        }
    }

    static boolean isHandler(Method method) {
        return method.getReturnType() == Result.class
                && method.getParameterCount() == 1
                && (Delivery.class.isAssignableFrom(method.getParameterTypes()[0])
                        || method.getGenericParameterTypes()[0].getTypeName().contains(Delivery.class.getName()));
    }
}
