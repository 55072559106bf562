package io.github.amqpcontract.testkit.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** Where a broker listens for plain AMQP, and whom it lets in. */
public record BrokerEndpoint(String host, int port, String user, String password) {
    public BrokerEndpoint at(String otherHost, int otherPort) {
        return new BrokerEndpoint(otherHost, otherPort, user, password);
    }

    public String uri(String virtualHost) {
        return "amqp://" + escape(user) + ":" + escape(password) + "@" + hostInUri() + ":" + port + "/"
                + escape(virtualHost);
    }

    String hostInUri() {
        return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    }

    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    @Override
    public String toString() {
        return user + "@" + hostInUri() + ":" + port;
    }
}
