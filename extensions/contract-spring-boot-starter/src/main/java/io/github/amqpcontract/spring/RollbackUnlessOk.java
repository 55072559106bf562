package io.github.amqpcontract.spring;

import io.github.amqpcontract.Result;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Makes a {@code @Transactional} handler method roll back for any result but Ok, and for any exception. Needs spring-tx. */
final class RollbackUnlessOk implements MethodInterceptor {
    private final TransactionAttributeSource attributes;
    private final @Nullable Class<?> target;

    private RollbackUnlessOk(TransactionAttributeSource attributes, @Nullable Class<?> target) {
        this.attributes = attributes;
        this.target = target;
    }

    /** As the innermost advice, so that it runs within the transaction. A context that starts again has it already. */
    static void addTo(Advised proxy) {
        List<?> advice = Stream.of(proxy.getAdvisors()).map(Advisor::getAdvice).toList();
        if (advice.stream().noneMatch(RollbackUnlessOk.class::isInstance)) {
            advice.stream()
                    .filter(TransactionInterceptor.class::isInstance)
                    .map(found -> ((TransactionInterceptor) found).getTransactionAttributeSource())
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(attributes -> proxy.addAdvice(new RollbackUnlessOk(attributes, proxy.getTargetClass())));
        }
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object result = null;
        try {
            result = call.proceed();
            return result;
        } finally {
            if (!(result instanceof Result.Ok<?, ?>)
                    && HandlesBeans.isHandler(call.getMethod())
                    && attributes.getTransactionAttribute(call.getMethod(), target) != null) {
                TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
            }
        }
    }
}
