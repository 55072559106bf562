package io.github.amqpcontract.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a test, or each test of a class, while no other test has a {@link TestBroker}. Faults that reach beyond a
 * virtual host need it: {@link Faults#memoryAlarm()} and {@link Faults#restartBroker()}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface ExclusiveBroker {}
