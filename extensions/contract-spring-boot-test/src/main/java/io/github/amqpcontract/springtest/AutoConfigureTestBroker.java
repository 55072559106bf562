package io.github.amqpcontract.springtest;

import io.github.amqpcontract.testkit.TestBroker;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.test.annotation.DirtiesContext;

/**
 * Starts a {@code @SpringBootTest}'s application on a fresh virtual host, and gives the test a {@link TestBroker} on the
 * same one. Take it as a parameter or as a bean. Use this in place of {@code @AmqpTest}.
 *
 * <p>The application and its virtual host last for the test class. For fresh ones in each test, add
 * {@code @DirtiesContext(classMode = AFTER_EACH_TEST_METHOD)}. What a contract calls {@code existing()} is
 * {@linkplain TestBroker#declareExisting declared for it}, unless the application's Spring AMQP beans declare it.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@DirtiesContext
@ExtendWith(TestBrokerResolver.class)
public @interface AutoConfigureTestBroker {}
