package io.github.amqpcontract.testkit.broker;

import io.github.amqpcontract.testkit.node.ErlangEvaluator;
import java.util.List;
import java.util.Optional;

/** What the testkit needs from a broker that AMQP does not offer. Thread-safe. */
public interface Broker {
    BrokerEndpoint endpoint();

    /** Adds a virtual host in which the endpoint's user may do anything. */
    void addVirtualHost(String name);

    void deleteVirtualHost(String name);

    List<String> queues(String virtualHost);

    /** Present if the testkit started this broker, and so may reach into it. */
    Optional<ErlangEvaluator> erlang();
}
