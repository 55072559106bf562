package io.github.amqpcontract.spring;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Applies {@link Once}, and makes {@code @Transactional} heed a handler's result, in whichever bean they stand. */
final class HandlerMethodsPostProcessor implements SmartInstantiationAwareBeanPostProcessor {
    static final boolean HAS_TRANSACTIONS = ClassUtils.isPresent(
            "org.springframework.transaction.interceptor.TransactionInterceptor",
            HandlerMethodsPostProcessor.class.getClassLoader());

    private final ConfigurableListableBeanFactory beans;

    /** The beans in a circle of references, which Spring proxies before they are initialized. */
    private final Set<String> advisedEarly = ConcurrentHashMap.newKeySet();

    HandlerMethodsPostProcessor(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        advisedEarly.add(name);
        return advise(bean);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // A scope's proxy only passes calls on to a bean that is advised itself.
        return advisedEarly.remove(name) || bean instanceof ScopedObject ? bean : advise(bean);
    }

    private Object advise(Object bean) {
        Class<?> type = ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(bean));
        if (!AnnotationUtils.isCandidateClass(type, Once.class)) {
            return bean;
        }
        if (HAS_TRANSACTIONS && bean instanceof Advised proxy) {
            TransactionalAdvice.addTo(proxy, type);
        }
        List<Method> once = Stream.of(ReflectionUtils.getAllDeclaredMethods(type))
                .filter(method -> !method.isBridge() && AnnotatedElementUtils.hasAnnotation(method, Once.class))
                .map(method -> AopUtils.getMostSpecificMethod(method, type))
                .distinct()
                .toList();
        if (once.isEmpty()) {
            return bean;
        }
        once.forEach(method -> requireFitForOnce(method, type));
        if (beans.getBeanNamesForType(TransactionalInbox.class).length == 0) {
            throw new StartupFailure(
                    HandlerMethods.label(once.get(0)) + " has @Once, but the application has no inbox.",
                    "Add contract-jdbc, and Spring's JDBC or JPA support with one DataSource or a @Primary one.");
        }
        Advised proxy = bean instanceof Advised already ? already : proxyOf(bean);
        once.forEach(method -> OnceAdvice.addTo(proxy, type, method, beans));
        return proxy;
    }

    private static void requireFitForOnce(Method method, Class<?> type) {
        String label = HandlerMethods.label(method);
        if (HandlerMethods.isSuspendingHandler(method)) {
            throw new StartupFailure(
                    label + " is a suspend fun with @Once, but the inbox's transaction belongs to one thread.",
                    "Remove suspend. A handler that holds a database connection gains nothing from it.");
        }
        if (!HandlerMethods.isHandler(method)
                || !HandlerMethods.givesOutcome(method)
                || HandlerMethods.servesRpc(method)) {
            throw new StartupFailure(
                    label + " has @Once, which is for the handler of a subscription or a command.",
                    "Put it on a method that takes a Delivery or a List of them, and returns Result<Void, HandlerError>.");
        }
        if ((method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL)) != 0
                || Modifier.isFinal(type.getModifiers())) {
            throw new StartupFailure(
                    label + " has @Once, but is private, static or final, or its class is final.",
                    "Spring must be able to override it. Remove that modifier, or in Kotlin add open.");
        }
    }

    private Advised proxyOf(Object bean) {
        ProxyFactory factory = new ProxyFactory(bean);
        factory.setProxyTargetClass(true);
        return (Advised) factory.getProxy(beans.getBeanClassLoader());
    }
}
