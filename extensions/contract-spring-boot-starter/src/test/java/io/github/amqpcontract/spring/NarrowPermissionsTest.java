package io.github.amqpcontract.spring;

import static io.github.amqpcontract.testkit.node.ErlangEvaluator.binary;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.testkit.broker.SharedBroker;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The broker's user may handle the billing queue, and may publish nothing. */
@AmqpTest
class NarrowPermissionsTest {
    record OrderPublisher(Client client) {}

    static ApplicationContextRunner restricted(ApplicationContextRunner application, TestBroker broker) {
        broker.declare(StoreContract.CONTRACT);
        URI uri = URI.create(broker.uri());
        String name = uri.getPath().substring(1);
        SharedBroker.shared().erlang().orElseThrow().eval("""
                Name = %s, Auth = rabbit_auth_backend_internal,
                ok = Auth:add_user(Name, Name, Name),
                ok = Auth:set_permissions(Name, Name, <<"^$">>, <<"^billing.dlx$">>, <<"^billing$">>, Name)""".formatted(binary(name)));
        return application.withPropertyValues(
                "amqp-contract.topology=verify",
                "spring.rabbitmq.addresses=%s:%s@%s:%d/%s".formatted(name, name, uri.getHost(), uri.getPort(), name));
    }

    @Test
    void aServiceThatOnlyConsumesNeedsNoPermissionToPublish(TestBroker broker) {
        restricted(TestApplications.biller(broker), broker).run(context -> {
            assertThat(context).hasNotFailed();
            broker.publish(StoreContract.PLACED, new StoreContract.Order("A-1"));
            broker.awaitIdle(StoreContract.BILL);
        });
    }

    @Test
    void aServiceThatInjectsTheClientIsToldAtTheStart(TestBroker broker) {
        restricted(TestApplications.biller(broker).withBean(OrderPublisher.class), broker)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("write on exchange \"shop\""));
    }

    @Test
    void soIsAServiceWithNoHandler(TestBroker broker) {
        restricted(TestApplications.publisher(broker), broker)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("write on exchange \"shop\""));
    }
}
