package io.github.amqpcontract;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sends a value as an AMQP header instead of in the body. It goes on a record's component, a Kotlin property, or a field
 * or getter. The value is a scalar (text, number, boolean, enum, UUID, time, bytes) or an {@code Optional} of one, and
 * belongs to the message's own class, not a nested one.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD})
public @interface Header {
    /** The header's name, in exact letter case. Names that the broker or retries use are refused. */
    String value();
}
