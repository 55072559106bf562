package io.github.amqpcontract.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a bean's handler method the {@link TransactionalInbox}. The method takes a {@code Delivery} or a list of them,
 * and runs in a transaction that also records each message's id, so its writes happen once. A repeat is acked without a
 * call, or is left out of the batch. A message that has no id is rejected.
 *
 * <p>It needs contract-jdbc and its tables. It does not need {@code @Transactional}, which can stand beside it to set the
 * isolation or a timeout. It stops the application's start where it cannot work: on a private or final method, or beside a
 * propagation that asks for another transaction, such as {@code REQUIRES_NEW}. It uses the application's transaction manager,
 * or the {@code @Primary} one.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Once {}
