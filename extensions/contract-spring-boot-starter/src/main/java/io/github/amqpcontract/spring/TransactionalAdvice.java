package io.github.amqpcontract.spring;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.DatabaseOutages;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Handles;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Makes a {@code @Transactional} method that gives a message's outcome commit only for Ok. One advice runs just inside
 * Spring's own and asks for the rollback. The other runs just outside it, and hears of a commit that fails. Needs spring-tx.
 */
final class TransactionalAdvice {
    /** Under this name the inner advice tells the outer one that the method was Ok, and yet did not commit. */
    private static final String UNCOMMITTED = TransactionalAdvice.class.getName();

    private TransactionalAdvice() {}

    static void addTo(Advised proxy, Class<?> type) {
        int springs = positionIn(proxy);
        if (springs == proxy.getAdvisorCount() || proxy.isFrozen()) {
            return;
        }
        for (Method method : HandlerMethods.of(type)) {
            if (HandlerMethods.isSuspendingHandler(method)
                    && attributeOf(proxy, type, method).isPresent()) {
                throw new StartupFailure(
                        HandlerMethods.label(method)
                                + " is a suspend fun with @Transactional, which would commit whatever"
                                + " its result is, and perhaps at its first suspension.",
                        "Remove suspend, or call a @Transactional fun of another bean in withContext(Dispatchers.IO).");
            }
        }
        List<Method> transactional = HandlerMethods.of(type).stream()
                .filter(method -> method.getReturnType() == Result.class || HandlerMethods.makesHandler(method))
                .filter(method -> attributeOf(proxy, type, method).isPresent())
                .toList();
        transactional.forEach(TransactionalAdvice::requireNoFactory);
        List<Method> deciding = transactional.stream()
                .filter(method -> HandlerMethods.servesRpc(method) || HandlerMethods.givesOutcome(method))
                // A helper asks for a new transaction in order to keep its writes, whatever becomes of the message.
                .filter(method -> HandlerMethods.isHandler(method)
                        || attributeOf(proxy, type, method).orElseThrow().getPropagationBehavior()
                                != TransactionDefinition.PROPAGATION_REQUIRES_NEW)
                .toList();
        if (!deciding.isEmpty()) {
            boolean handles = type.isAnnotationPresent(Handles.class);
            proxy.addAdvisor(springs + 1, HandlerMethods.advising(type, deciding, call -> inside(call, handles)));
            proxy.addAdvisor(springs, HandlerMethods.advising(type, deciding, TransactionalAdvice::outside));
        }
    }

    /** Where Spring's advice for {@code @Transactional} stands, or else the end. */
    static int positionIn(Advised proxy) {
        return (int) Stream.of(proxy.getAdvisors())
                .takeWhile(advisor -> !(advisor.getAdvice() instanceof TransactionInterceptor))
                .count();
    }

    static Optional<TransactionAttribute> attributeOf(Advised proxy, Class<?> type, Method method) {
        return Stream.of(proxy.getAdvisors())
                .skip(positionIn(proxy))
                .findFirst()
                .map(advisor -> ((TransactionInterceptor) advisor.getAdvice()).getTransactionAttributeSource())
                .map(attributes -> attributes.getTransactionAttribute(method, type));
    }

    private static void requireNoFactory(Method method) {
        if (HandlerMethods.makesHandler(method) && AnnotatedElementUtils.hasAnnotation(method, Transactional.class)) {
            throw new StartupFailure(
                    HandlerMethods.label(method) + " makes a handler, so its @Transactional would cover no message.",
                    "Put it on a method that takes the Delivery, or wrap the handler with HandlerTransactions.around.");
        }
    }

    private static @Nullable Object inside(MethodInvocation call, boolean inHandlesBean) throws Throwable {
        TransactionStatus transaction = TransactionAspectSupport.currentTransactionStatus();
        RunningHandler handler = RunningHandler.current();
        boolean decides = transaction.isNewTransaction()
                ? handler != null || HandlerMethods.isHandler(call.getMethod())
                : inHandlesBean && HandlerMethods.isHandler(call.getMethod());
        if (!decides) {
            return call.proceed();
        }
        Object result = null;
        try {
            result = call.proceed();
            return result;
        } catch (Throwable failure) {
            if (handler != null) {
                handler.methodThrew(failure);
            }
            throw failure;
        } finally {
            if (!(result instanceof Result.Ok<?, ?>)) {
                transaction.setRollbackOnly();
            } else if (transaction.isNewTransaction() && TransactionSynchronizationManager.isSynchronizationActive()) {
                TransactionSynchronizationManager.registerSynchronization(
                        new CommitReport((ProxyMethodInvocation) call));
            }
        }
    }

    /** A batch's failure stays a Defect, which halves it. A retry would use each message's attempts for the one to blame. */
    private static @Nullable Object outside(MethodInvocation call) throws Throwable {
        try {
            return call.proceed();
        } catch (RuntimeException failure) {
            if (((ProxyMethodInvocation) call).getUserAttribute(UNCOMMITTED) == null
                    || DatabaseOutages.isConflict(failure)
                    || HandlerMethods.servesRpc(call.getMethod())) {
                throw failure;
            }
            String reason = SpringTransactionRunner.NOT_COMMITTED + failure;
            return Stream.of(call.getArguments()).anyMatch(given -> given instanceof List<?> batch && batch.size() > 1)
                    ? Result.defect(new IllegalStateException(reason, failure))
                    : Handler.retry(reason, failure);
        }
    }

    private record CommitReport(ProxyMethodInvocation call) implements TransactionSynchronization {
        @Override
        public void afterCompletion(int status) {
            if (status != STATUS_COMMITTED) {
                call.setUserAttribute(UNCOMMITTED, true);
            }
        }
    }
}
