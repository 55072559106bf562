package io.github.amqpcontract.spring;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Small applications, each told where its broker is so that none falls back on the default. */
final class TestApplications {
    private TestApplications() {}

    static ApplicationContextRunner bare(String... properties) {
        return new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(AmqpContractAutoConfiguration.class, SslAutoConfiguration.class))
                .withPropertyValues(properties);
    }

    static ApplicationContextRunner publisher(String... properties) {
        return bare(properties).withBean(Contract.class, () -> StoreContract.CONTRACT);
    }

    static ApplicationContextRunner publisher(TestBroker broker) {
        return publisher("spring.rabbitmq.addresses=" + broker.uri());
    }

    static ApplicationContextRunner biller(TestBroker broker) {
        return biller(broker, delivery -> Result.ok());
    }

    static ApplicationContextRunner biller(TestBroker broker, Handler<StoreContract.Order> handler) {
        return publisher(broker)
                .withPropertyValues("amqp-contract.worker.partial=true")
                .withBean(ContractHandler.class, () -> ContractHandler.handle(StoreContract.BILL, handler));
    }
}
