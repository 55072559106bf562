package io.github.amqpcontract.spring;

import com.rabbitmq.client.impl.CredentialsProvider;
import com.rabbitmq.client.impl.CredentialsRefreshService;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.ServiceOptions;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ApplicationContext;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.util.ClassUtils;

/** Makes the client's and the worker's builders from the application's contract and properties. */
final class ServiceBuilders {
    private final ApplicationContext context;
    private final RabbitSettings rabbit;
    private final ContractProperties properties;

    ServiceBuilders(ApplicationContext context, RabbitSettings rabbit, ContractProperties properties) {
        this.context = context;
        this.rabbit = rabbit;
        this.properties = properties;
    }

    /** The only or the primary contract bean, or else all of them joined. */
    Contract contract() {
        ObjectProvider<Contract> contracts = context.getBeanProvider(Contract.class);
        if (contracts.stream().findAny().isEmpty()) {
            throw new StartupFailure(
                    "The application has handlers, but no contract.",
                    "Declare a bean of type " + Contract.class.getName() + ".");
        }
        return ContractBeans.inUse(contracts);
    }

    Client.Builder client() {
        Client.Builder builder = configured(Client.builder(contract()));
        instrumentation().forEach(each -> each.client().customize(builder));
        return builder;
    }

    Worker.Builder worker() {
        Worker.Builder builder = configured(Worker.builder(contract()))
                .drainTimeout(properties.worker().drainTimeout());
        if (Runtime.version().feature() >= 21
                && context.getEnvironment().getProperty("spring.threads.virtual.enabled", Boolean.class, false)) {
            builder.executor(new VirtualThreadTaskExecutor("amqp-contract-handler-"));
        }
        instrumentation().forEach(each -> each.worker().customize(builder));
        QueueProperties.requireAllUnderstood(context.getEnvironment());
        properties.worker().queues().forEach((queue, settings) -> builder.overrideOptions(queue, settings::applyTo));
        return properties.worker().partial() ? builder.partial() : builder;
    }

    private <B extends ServiceOptions<B>> B configured(B builder) {
        declareSpringAmqpsBeans();
        Optional<BootConnectionDetails> details = BootConnectionDetails.find(context);
        RabbitAddresses addresses =
                RabbitAddresses.of(details.map(found -> found.applyTo(rabbit)).orElse(rabbit));
        builder.uris(addresses.uris())
                .connectionName(connectionName())
                .connectTimeout(properties.connectTimeout())
                .publishTimeout(properties.publishTimeout())
                .topology(properties.topology().mode());
        Duration heartbeat = rabbit.requestedHeartbeat();
        if (heartbeat != null) {
            builder.heartbeat(heartbeat);
        }
        Duration attempt = rabbit.connectionTimeout();
        if (attempt != null) {
            int millis = (int) Math.min(attempt.toMillis(), Integer.MAX_VALUE);
            builder.connectionFactory(factory -> factory.setConnectionTimeout(millis));
        }
        context.getBeanProvider(CredentialsProvider.class)
                .ifUnique(provider -> builder.connectionFactory(factory -> factory.setCredentialsProvider(provider)));
        context.getBeanProvider(CredentialsRefreshService.class)
                .ifUnique(
                        service -> builder.connectionFactory(factory -> factory.setCredentialsRefreshService(service)));
        if (addresses.tls()) {
            Supplier<SslBundle> bundle = details.map(BootConnectionDetails::sslBundle)
                    .<Supplier<SslBundle>>map(given -> () -> given)
                    .orElseGet(() ->
                            TlsSettings.bundles(rabbit.ssl(), context.getBeanProvider(SslBundles.class), context));
            builder.connectionFactory(factory -> TlsSettings.apply(bundle.get(), factory));
        } else if (rabbit.ssl().requested()) {
            LoggerFactory.getLogger(AmqpContractAutoConfiguration.class)
                    .warn("Connecting without TLS: amqp:// in spring.rabbitmq.addresses overrides spring.rabbitmq.ssl");
        }
        return builder;
    }

    /** Spring AMQP would declare its exchanges and queues only at its first connection, which may come after ours. */
    private void declareSpringAmqpsBeans() {
        boolean hasExisting = contract().check() instanceof Result.Ok<Topology, ContractError> checked
                && (checked.value().queues().stream().anyMatch(Queue::isExisting)
                        || checked.value().exchanges().stream().anyMatch(Exchange::isExisting));
        if (hasExisting
                && ClassUtils.isPresent("org.springframework.amqp.rabbit.core.RabbitAdmin", context.getClassLoader())) {
            SpringAmqpDeclarations.declare(context);
        }
    }

    private Stream<BuilderInstrumentation> instrumentation() {
        return context.getBeanProvider(BuilderInstrumentation.class).orderedStream();
    }

    private String connectionName() {
        String name = properties.connectionName();
        return name != null ? name : context.getEnvironment().getProperty("spring.application.name", "amqp-contract");
    }
}
