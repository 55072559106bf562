package io.github.amqpcontract.spring;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.springframework.core.SpringProperties;

/**
 * A run with {@code -Dspring.context.exit=onRefresh}, which makes the beans and halts before anything starts. An image's
 * build does that to record the classes that get loaded, and has no broker.
 */
final class TrainingRun {
    private TrainingRun() {}

    static boolean isUnderWay() {
        return "onRefresh".equalsIgnoreCase(SpringProperties.getProperty("spring.context.exit"));
    }

    /** A client that knows its contract, and never connects. Whatever is sent through it is a Defect. */
    @SuppressWarnings("ReferenceEquality") // a proxy equals only itself
    static Client client(Contract contract) {
        Topology topology = StartupFailure.unless(contract.check(), "client");
        String why = "The client is not connected, because spring.context.exit is onRefresh";
        Result<?, ?> unsent = Result.defect(new IllegalStateException(why));
        InvocationHandler answers = (self, method, arguments) -> switch (method.getName()) {
            case "topology" -> topology;
            case "health" -> Health.of(Health.State.CLOSED, why);
            case "broker" -> Optional.empty();
            case "close" -> null;
            case "equals" -> self == arguments[0];
            case "hashCode" -> System.identityHashCode(self);
            case "toString" -> why;
            case "publishAll" -> Collections.nCopies(((List<?>) arguments[0]).size(), unsent);
            default ->
                method.getReturnType() == CompletableFuture.class ? CompletableFuture.completedFuture(unsent) : unsent;
        };
        return (Client) Proxy.newProxyInstance(Client.class.getClassLoader(), new Class<?>[] {Client.class}, answers);
    }
}
