package io.github.amqpcontract.tools;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.drift.DriftSearch;
import io.github.amqpcontract.tools.management.BindingValues;
import io.github.amqpcontract.tools.management.ManagementReader;
import io.github.amqpcontract.tools.management.ManagementSettings;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * One virtual host, as RabbitMQ's management plugin shows it. Its methods only read, so a user with the {@code management} tag
 * and any permission on the virtual host is enough. Immutable and thread-safe.
 *
 * <p>An Err means that the contract fails its check, or that a setting cannot be used. A Defect means that the API could
 * not be read, and its message says why. Neither holds the password.
 */
public final class ManagementApi {
    static {
        ManagementReader.install(api -> api.settings);
    }

    private final ManagementSettings settings;

    private ManagementApi(ManagementSettings settings) {
        this.settings = settings;
    }

    /** The plugin at a URL such as {@code https://user:password@broker.example.com:15671}, with its path prefix if any. */
    public static ManagementApi at(String url) {
        return new ManagementApi(ManagementSettings.of(Objects.toString(url, "")));
    }

    /** Replaces the URL's login. With neither, it is {@code guest}. */
    public ManagementApi login(String user, String password) {
        return new ManagementApi(settings.login(Objects.toString(user, ""), Objects.toString(password, "")));
    }

    /** By default, and for null, {@code /}. */
    public ManagementApi virtualHost(@Nullable String name) {
        return new ManagementApi(settings.virtualHost(Objects.requireNonNullElse(name, "/")));
    }

    /** For {@code https}. By default, and for null, the JVM's. */
    public ManagementApi sslContext(@Nullable SSLContext context) {
        return new ManagementApi(settings.sslContext(context));
    }

    /** The longest wait for each answer. Default 30 seconds. */
    public ManagementApi timeout(Duration timeout) {
        return new ManagementApi(settings.timeout(Objects.requireNonNullElse(timeout, Duration.ZERO)));
    }

    /**
     * Where the virtual host departs from the contract, in the order in which to mend it. What belongs to others is left
     * out. If a queue seems to hold messages that nothing takes, this looks again after five seconds.
     */
    @CheckReturnValue
    public Result<List<Drift>, ContractError> drift(Contract contract) {
        return AsyncApi.orBroken(contract)
                .check()
                .flatMap(topology -> ManagementReader.read(
                        settings,
                        reader -> DriftSearch.find(topology, reader, settings).stream()
                                .map(Drift::new)
                                .toList()));
    }

    /**
     * Every binding but those of the default exchange, whoever made it. Its ends are {@code existing()}, with a name and
     * a type and no other setting.
     */
    @CheckReturnValue
    public Result<List<Binding>, ContractError> bindings() {
        return ManagementReader.read(settings, BindingValues::read);
    }

    @Override
    public String toString() {
        return settings.toString();
    }
}
