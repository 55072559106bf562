package io.github.amqpcontract.springchecks;

import io.github.amqpcontract.databases.ChosenDatabase;
import io.github.amqpcontract.testkit.TestBroker;
import java.util.stream.Stream;
import org.springframework.amqp.support.converter.MessageConverter;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.ClassUtils;

/** Starts applications with all of Spring Boot's auto-configuration, as a user's would have. */
final class SpringApplications {
    static final ChosenDatabase DATABASE = ChosenDatabase.start();

    static final String END_OWN_SESSION =
            ChosenDatabase.isMySql() ? "KILL CONNECTION_ID()" : "SELECT pg_terminate_backend(pg_backend_pid())";

    /** For an application that has no database. The names are those of Spring Boot 3 and 4. */
    static final String NO_DATABASE = "spring.autoconfigure.exclude="
            + "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration,"
            + "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration";

    @EnableAutoConfiguration
    static class AutoConfigured {}

    private SpringApplications() {}

    static SpringApplicationBuilder on(TestBroker broker, Class<?>... sources) {
        return new SpringApplicationBuilder(AutoConfigured.class)
                .sources(sources)
                .registerShutdownHook(false)
                .properties("spring.rabbitmq.addresses=" + broker.uri());
    }

    /** Spring AMQP's JSON converters for Jackson 2 and, from Spring AMQP 4 on, for Jackson 3. */
    static Stream<String> converters() {
        return Stream.of("Jackson2JsonMessageConverter", "JacksonJsonMessageConverter")
                .filter(name -> ClassUtils.isPresent(converterClass(name), null));
    }

    static MessageConverter converter(String name) {
        Class<?> type = ClassUtils.resolveClassName(converterClass(name), null);
        Object trusted = new String[] {SpringApplications.class.getPackageName()};
        return (MessageConverter)
                BeanUtils.instantiateClass(ClassUtils.getConstructorIfAvailable(type, String[].class), trusted);
    }

    static ApplicationContextInitializer<GenericApplicationContext> withConverter(String name) {
        return context -> context.registerBean(MessageConverter.class, () -> converter(name));
    }

    private static String converterClass(String name) {
        return MessageConverter.class.getPackageName() + "." + name;
    }
}
