package io.github.amqpcontract.testkit.broker;

import static io.github.amqpcontract.testkit.node.ErlangEvaluator.binary;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.testkit.node.Cluster;
import io.github.amqpcontract.testkit.node.ErlangEvaluator;
import io.github.amqpcontract.testkit.node.LoopbackPorts;
import io.github.amqpcontract.testkit.node.Node;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A private node of the installed RabbitMQ. It lives as long as the JVM. */
final class LocalBroker implements Broker {
    private static final String USER = "guest";
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"");

    private final Node node = Cluster.start(1, List.of()).nodes().get(0);

    @Override
    public BrokerEndpoint endpoint() {
        return new BrokerEndpoint(LoopbackPorts.LOOPBACK, node.port(), USER, "guest");
    }

    @Override
    public void addVirtualHost(String name) {
        node.eval("""
                Host = %s, User = %s, All = <<".*">>,
                ok = rabbit_vhost:add(Host, User),
                ok = rabbit_auth_backend_internal:set_permissions(User, Host, All, All, All, User)""".formatted(binary(name), binary(USER)));
    }

    @Override
    public void deleteVirtualHost(String name) {
        node.eval("ok = rabbit_vhost:delete(%s, %s)".formatted(binary(name), binary(USER)));
    }

    @Override
    public List<String> queues(String virtualHost) {
        String names = node.eval("[base64:encode_to_string(Name) || {resource, _, queue, Name} <-"
                + " rabbit_amqqueue:list_names(" + binary(virtualHost) + ")]");
        return QUOTED.matcher(names)
                .results()
                .map(name -> new String(Base64.getDecoder().decode(name.group(1)), UTF_8))
                .toList();
    }

    @Override
    public Optional<ErlangEvaluator> erlang() {
        return Optional.of(node);
    }
}
