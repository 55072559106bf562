import org.jspecify.annotations.NullMarked;

/** Gives a Spring Boot test and its application the same virtual host. */
@NullMarked
module io.github.amqpcontract.springtest {
    requires transitive io.github.amqpcontract.spring;
    requires transitive io.github.amqpcontract.testkit;
    requires spring.beans;
    requires spring.boot.test;
    requires spring.context;
    requires spring.core;
    requires spring.test;

    exports io.github.amqpcontract.springtest;

    opens io.github.amqpcontract.springtest;
}
