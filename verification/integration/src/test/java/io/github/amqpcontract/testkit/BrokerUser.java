package io.github.amqpcontract.testkit;

import static io.github.amqpcontract.testkit.node.ErlangEvaluator.binary;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.testkit.broker.SharedBroker;
import java.net.URI;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A new user of the test's virtual host, who has the permissions that the test grants and no others. */
public final class BrokerUser {
    private static final String ADMIN = binary("test");

    private final TestBroker broker;
    private final String name = "u" + UUID.randomUUID().toString().substring(0, 8);
    private String password = "first";

    public BrokerUser(TestBroker broker) {
        this.broker = broker;
        eval("add_user(%s, %s, %s)".formatted(binary(name), binary(password), ADMIN));
    }

    /** Replaces its permissions with exactly these names. A channel may remember what it was allowed before. */
    @CanIgnoreReturnValue
    public BrokerUser grant(List<String> configure, List<String> write, List<String> read) {
        eval("set_permissions(%s, %s, %s, %s, %s, %s)"
                .formatted(binary(name), virtualHost(), only(configure), only(write), only(read), ADMIN));
        return this;
    }

    /** Lets it publish to that topic exchange only with keys that match. */
    @CanIgnoreReturnValue
    public BrokerUser limitKeys(String exchange, String pattern) {
        eval("set_topic_permissions(%s, %s, %s, %s, %s, %s)"
                .formatted(binary(name), virtualHost(), binary(exchange), binary(pattern), binary(".*"), ADMIN));
        return this;
    }

    public void changePassword(String password) {
        this.password = password;
        eval("change_password(%s, %s, %s)".formatted(binary(name), binary(password), ADMIN));
    }

    public String name() {
        return name;
    }

    public String password() {
        return password;
    }

    /** The test's URI, with this user's login. */
    public String uri() {
        return broker.uri().replaceFirst("//[^@]*@", "//" + name + ":" + password + "@");
    }

    private String virtualHost() {
        return binary(URI.create(broker.uri()).getPath().substring(1));
    }

    private static String only(List<String> names) {
        return binary(names.stream().map(Pattern::quote).collect(Collectors.joining("|", "^(", ")$")));
    }

    private static void eval(String call) {
        SharedBroker.shared().erlang().orElseThrow().eval("ok = rabbit_auth_backend_internal:" + call);
    }
}
