package io.github.amqpcontract;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks personal data, which the worker's log, a dead letter's reason and the tools then show as {@code ***}. It goes on a
 * record's component, a Kotlin property, or a field or getter, at any depth of a message, and covers all that the value
 * contains. Handlers, replays and the broker still have the real value.
 *
 * <p>It cannot go on the {@link MessageId}, because logs and tools name a message by that.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD})
public @interface Sensitive {}
