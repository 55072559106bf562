package io.github.amqpcontract.spring;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.util.StringUtils;

/** Runs one method that has {@link Once} through the inbox. Spring's advice for {@code @Transactional} then joins it. */
final class OnceAdvice implements MethodInterceptor {
    private static final Set<Integer> JOINING = Set.of(
            TransactionDefinition.PROPAGATION_REQUIRED,
            TransactionDefinition.PROPAGATION_SUPPORTS,
            TransactionDefinition.PROPAGATION_MANDATORY);

    /** The inbox's handlers are made once, since they keep the schedule of its pruning. They find their call here. */
    private static final ThreadLocal<ProxyMethodInvocation> CALLS = new ThreadLocal<>();

    private final Handler<Object> single;
    private final BatchHandler<Object> batch;

    private OnceAdvice(TransactionalInbox inbox) {
        this.single = inbox.once(this::proceed);
        this.batch = inbox.onceInBatch(this::proceed);
    }

    static void addTo(Advised proxy, Class<?> type, Method method, BeanFactory beans) {
        TransactionalInbox inbox = beans.getBean(TransactionalInbox.class);
        Optional<TransactionAttribute> given = TransactionalAdvice.attributeOf(proxy, type, method);
        if (given.isPresent()) {
            requireJoins(given.get(), type, method, beans);
            inbox = inbox.transactionsLike(given.get());
        }
        proxy.addAdvisor(
                TransactionalAdvice.positionIn(proxy),
                HandlerMethods.advising(type, List.of(method), new OnceAdvice(inbox)));
    }

    private static void requireJoins(TransactionAttribute given, Class<?> type, Method method, BeanFactory beans) {
        if (!JOINING.contains(given.getPropagationBehavior())
                || given.isReadOnly()
                || namesAnotherManager(given, type, beans)) {
            throw new StartupFailure(
                    HandlerMethods.label(method) + " has @Once, and its @Transactional asks for another transaction"
                            + " than the one in which the inbox records the message.",
                    "Leave the propagation, readOnly and the transaction manager at their defaults.");
        }
    }

    /** Spring also takes the class's own qualifier for the manager's, if there is such a manager. */
    private static boolean namesAnotherManager(TransactionAttribute given, Class<?> type, BeanFactory beans) {
        String qualifier = StringUtils.hasText(given.getQualifier())
                ? given.getQualifier()
                : BeanFactoryAnnotationUtils.getQualifierValue(type);
        try {
            return StringUtils.hasText(qualifier)
                    && !BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, TransactionManager.class, qualifier)
                            .equals(beans.getBean(PlatformTransactionManager.class));
        } catch (NoSuchBeanDefinitionException none) {
            return false;
        }
    }

    @Override
    @SuppressWarnings("unchecked") // the method's types were checked at the start
    public Object invoke(MethodInvocation call) throws Throwable {
        ProxyMethodInvocation outer = CALLS.get();
        CALLS.set((ProxyMethodInvocation) call);
        try {
            Object given = Objects.requireNonNull(call.getArguments()[0], "the delivery is null");
            return given instanceof List<?> deliveries
                    ? batch.handle((List<Delivery<Object>>) deliveries)
                    : single.handle((Delivery<Object>) given);
        } finally {
            CALLS.set(outer);
        }
    }

    /** On a copy of the call, because the inbox may try it again, and leaves the repeats out of a batch. */
    @SuppressWarnings("unchecked") // the method's types were checked at the start
    private Result<Void, HandlerError> proceed(Object given) throws Throwable {
        return (Result<Void, HandlerError>)
                Objects.requireNonNull(CALLS.get().invocableClone(given).proceed(), "the handler returned null");
    }
}
