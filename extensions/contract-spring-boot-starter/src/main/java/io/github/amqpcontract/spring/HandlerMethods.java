package io.github.amqpcontract.spring;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Request;
import io.github.amqpcontract.worker.RpcHandler;
import io.github.amqpcontract.worker.async.SuspendMethods;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/** Tells from a method's types what it is to the worker, and picks the methods that an advice is for. */
final class HandlerMethods {
    private HandlerMethods() {}

    /** It takes a delivery, a request or a batch, and gives a result. */
    static boolean isHandler(Method method) {
        return method.getReturnType() == Result.class && method.getParameterCount() == 1 && takesDeliveries(method);
    }

    /** As {@link #isHandler}, for a Kotlin {@code suspend fun}. */
    static boolean isSuspendingHandler(Method method) {
        return SuspendMethods.isSuspend(method) && method.getParameterCount() == 2 && takesDeliveries(method);
    }

    private static boolean takesDeliveries(Method method) {
        ResolvableType first = ResolvableType.forMethodParameter(method, 0);
        return Delivery.class.isAssignableFrom(first.toClass())
                || (first.toClass() == List.class && first.resolveGeneric(0) == Delivery.class);
    }

    static boolean isBatch(Method method) {
        return method.getParameterCount() == 1
                && method.getParameterTypes()[0] == List.class
                && ResolvableType.forMethodParameter(method, 0).resolveGeneric(0) == Delivery.class;
    }

    static boolean servesRpc(Method method) {
        return isHandler(method) && method.getParameterTypes()[0] == Request.class;
    }

    /** Its result says what becomes of a message, whatever it takes. */
    static boolean givesOutcome(Method method) {
        return method.getReturnType() == Result.class
                && ResolvableType.forMethodReturnType(method).resolveGeneric(1) == HandlerError.class;
    }

    static boolean makesHandler(Method method) {
        return Set.of(Handler.class, BatchHandler.class, RpcHandler.class, ContractHandler.class)
                .contains(method.getReturnType());
    }

    /** With an override in place of what it overrides, and with the default methods of its interfaces. */
    static List<Method> of(Class<?> type) {
        return List.of(ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS));
    }

    static Advisor advising(Class<?> type, Collection<Method> methods, MethodInterceptor advice) {
        return new StaticMethodMatcherPointcutAdvisor(advice) {
            private static final long serialVersionUID = 1;

            @Override
            public boolean matches(Method called, Class<?> target) {
                return methods.contains(AopUtils.getMostSpecificMethod(called, type));
            }
        };
    }

    static String label(Method method) {
        return method.getDeclaringClass().getSimpleName() + "." + method.getName();
    }
}
