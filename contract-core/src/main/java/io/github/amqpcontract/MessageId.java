package io.github.amqpcontract;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Uses a value as the AMQP message id; it stays in the body too. It goes on a record's component, a Kotlin property, or
 * a field or getter. A class has at most one: text, a UUID or a whole number, or an {@code Optional} of one. On a nested
 * class it has no effect.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD})
public @interface MessageId {}
