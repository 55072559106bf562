package io.github.amqpcontract.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.node.Cluster;
import io.github.amqpcontract.testkit.node.LoopbackPorts;
import io.github.amqpcontract.testkit.node.ManagementPlugin;
import io.github.amqpcontract.testkit.node.Node;
import io.github.amqpcontract.tools.ManagementApi;
import java.util.List;
import java.util.UUID;

/** A private node with the management plugin on loopback. It starts on first use, and ends with the JVM. */
final class ManagementNode {
    static final String USER = "reader";
    static final String PASSWORD = "s3cret";

    private static final class Started {
        static final ManagementNode NODE = new ManagementNode();
    }

    private final Node node = Cluster.start(1, List.of()).nodes().get(0);
    private final String url = ManagementPlugin.enable(node);

    private ManagementNode() {
        node.eval("""
                ok = rabbit_auth_backend_internal:add_user(<<"%s">>, <<"%s">>, <<"test">>),
                ok = rabbit_auth_backend_internal:set_tags(<<"%1$s">>, [management], <<"test">>)""".formatted(USER, PASSWORD));
    }

    static ManagementNode get() {
        return Started.NODE;
    }

    /** Makes a virtual host in which guest may do anything, and {@link #USER} nothing but look. */
    String newVirtualHost() {
        String name = "t" + UUID.randomUUID().toString().substring(0, 8);
        node.eval("""
                Host = <<"%s">>, All = <<".*">>, None = <<"^$">>,
                ok = rabbit_vhost:add(Host, <<"test">>),
                ok = rabbit_auth_backend_internal:set_permissions(<<"guest">>, Host, All, All, All, <<"test">>),
                ok = rabbit_auth_backend_internal:set_permissions(<<"%s">>, Host, None, None, None, <<"test">>)""".formatted(name, USER));
        return name;
    }

    @CanIgnoreReturnValue
    String eval(String expressions) {
        return node.eval(expressions);
    }

    /** Names no user. */
    String url() {
        return url;
    }

    String uri(String virtualHost) {
        return "amqp://guest:guest@" + LoopbackPorts.LOOPBACK + ":" + node.port() + "/" + virtualHost;
    }

    Connection connect(String virtualHost) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(uri(virtualHost));
        return factory.newConnection();
    }

    /** As the user who may only look. */
    ManagementApi api(String virtualHost) {
        return ManagementApi.at(url()).login(USER, PASSWORD).virtualHost(virtualHost);
    }

    /** The collection is {@code policies} or {@code operator-policies}. */
    void policy(
            String virtualHost,
            String collection,
            String name,
            String pattern,
            String applyTo,
            int priority,
            String definition)
            throws Exception {
        shell("curl -fsS -X PUT %s/api/%s/%s/%s -H content-type:application/json"
                        .formatted(url(), collection, virtualHost, name)
                + " -d '{\"pattern\": \"%s\", \"apply-to\": \"%s\", \"priority\": %d, \"definition\": %s}'"
                        .formatted(pattern, applyTo, priority, definition));
    }

    /** Runs a command as an administrator: of two logins, curl takes the last. */
    static void shell(String command) throws Exception {
        Process process = new ProcessBuilder(
                        "sh", "-c", "curl() { command curl \"$@\" --noproxy '*' -u guest:guest; }; " + command)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s: %s", command, output).isZero();
    }

    void declare(Contract contract, String virtualHost) {
        Client.builder(contract).uri(uri(virtualHost)).connect().getOrThrow().close();
    }
}
