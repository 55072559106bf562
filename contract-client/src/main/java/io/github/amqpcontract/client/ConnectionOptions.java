package io.github.amqpcontract.client;

import com.rabbitmq.client.ConnectionFactory;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.connection.Backoff;
import io.github.amqpcontract.client.connection.BrokerAddress;
import io.github.amqpcontract.client.connection.ConnectionOpener;
import io.github.amqpcontract.client.connection.OptionProblems;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The connection settings of the client's, the worker's and {@link Connections}' builders. A builder is mutable, not
 * thread-safe, and never throws: a bad option fails {@code connect()} or {@code start()}. Not for extending.
 *
 * @param <B> the builder
 */
public abstract class ConnectionOptions<B extends ConnectionOptions<B>> {
    final OptionProblems problems = new OptionProblems();
    Duration connectTimeout = Duration.ofSeconds(30);
    private List<String> uris = List.of();
    private String name = "amqp-contract";
    private Duration heartbeat = Duration.ofSeconds(5);
    private Backoff backoff = Backoff.DEFAULT;
    private @Nullable Supplier<Credentials> credentials;
    private Consumer<ConnectionFactory> hook = factory -> {};

    ConnectionOptions() {}

    /** The broker, as {@code amqp://user:password@host:port/vhost}, or {@code amqps://} for TLS. No default. */
    public final B uri(String uri) {
        return uris(Collections.singletonList(uri));
    }

    /** Several nodes of one cluster. Each attempt to connect tries them in this order, and every address of each host. */
    public final B uris(List<String> uris) {
        this.uris = uris == null ? List.of() : new ArrayList<>(uris);
        return self();
    }

    /**
     * Logs in with what the supplier returns, in place of the URI's user and password. It is asked before each attempt to
     * connect, and before credentials {@link Credentials#expiresAt expire}, so that an open connection can renew them.
     * It runs on background threads, perhaps on two at once, and may block if it has a timeout of its own. If it throws,
     * it is asked again.
     */
    public final B credentials(Supplier<Credentials> supplier) {
        return set(problems.given("credentials", supplier), () -> credentials = supplier);
    }

    /** What the broker's management pages call the connections. Default {@code amqp-contract}. */
    public final B connectionName(String name) {
        return set(problems.given("connectionName", name), () -> this.name = name);
    }

    /** Whole seconds; default 5. A connection that is silent for two is dead. Zero takes the broker's value. */
    public final B heartbeat(Duration interval) {
        boolean valid = interval != null
                && interval.getNano() == 0
                && interval.getSeconds() >= 0
                && interval.getSeconds() <= 65_535;
        return set(
                problems.require(valid, "heartbeat", "is " + interval + ". Give whole seconds, from 0 to 65535."),
                () -> heartbeat = interval);
    }

    /**
     * How long {@code connect()} or {@code start()} keeps trying a broker that cannot be reached, and how long it then
     * waits for each answer; default 30 s. A large topology may take longer in all. They fail at once if the broker
     * refuses the login, the virtual host, the topology or a permission.
     */
    public final B connectTimeout(Duration timeout) {
        return set(problems.positive("connectTimeout", timeout), () -> connectTimeout = timeout);
    }

    /** The waits between attempts to reconnect, which never end. They double with jitter; default 100 ms to 2 s. */
    public final B reconnectBackoff(Duration initial, Duration max) {
        return set(
                problems.positive("reconnectBackoff", initial) && problems.positive("reconnectBackoff", max),
                () -> backoff = new Backoff(initial, max));
    }

    /**
     * Adjusts amqp-client's factory before each attempt to connect, for instance with {@code useSslProtocol(context)}
     * for your own trust store. Hooks add up. The host and port, blocking I/O, host name verification and the library's
     * own recovery cannot be changed.
     */
    public final B connectionFactory(Consumer<ConnectionFactory> hook) {
        return set(problems.given("connectionFactory", hook), () -> this.hook = this.hook.andThen(hook));
    }

    final B set(boolean valid, Runnable assignment) {
        if (valid) {
            assignment.run();
        }
        return self();
    }

    @SuppressWarnings("unchecked") // each builder names itself as B
    final B self() {
        return (B) this;
    }

    /** An Err says what is wrong with the URIs. */
    final Result<ConnectionOpener, String> opener() {
        Result<List<BrokerAddress>, String> addresses = uris.isEmpty()
                ? Result.err("There is no broker URI. Call uri() on the builder.")
                : Result.ok(new ArrayList<>());
        for (String uri : uris) {
            addresses = addresses.flatMap(known -> BrokerAddress.parse(uri).map(address -> {
                known.add(address);
                return known;
            }));
        }
        return addresses.map(all ->
                new ConnectionOpener(List.copyOf(all), name, heartbeat, connectTimeout, backoff, credentials, hook));
    }
}
