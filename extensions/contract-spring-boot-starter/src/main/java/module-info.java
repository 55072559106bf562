import org.jspecify.annotations.NullMarked;

/** Provides the client and runs the worker in a Spring Boot application. */
@NullMarked
module io.github.amqpcontract.spring {
    requires transitive io.github.amqpcontract.worker;
    requires io.github.amqpcontract.micrometer;
    requires org.slf4j;
    requires spring.aop;
    requires spring.beans;
    requires spring.boot;
    requires spring.boot.autoconfigure;
    requires spring.context;
    requires spring.core;
    requires static io.github.amqpcontract.jdbc;
    requires static io.github.amqpcontract.workflow;
    requires static java.sql;
    requires static micrometer.core;
    requires static micrometer.observation;
    requires static spring.boot.actuator;
    requires static spring.boot.health;
    requires static spring.boot.sql;
    requires static spring.jdbc;
    requires static spring.tx;
    requires static spring.amqp;
    requires static spring.rabbit;
    requires static spring.boot.jdbc;

    exports io.github.amqpcontract.spring;

    opens io.github.amqpcontract.spring;
}
