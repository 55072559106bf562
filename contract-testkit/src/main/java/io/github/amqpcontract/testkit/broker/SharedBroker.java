package io.github.amqpcontract.testkit.broker;

import io.github.amqpcontract.client.connection.BrokerAddress;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses the broker from the environment, and keeps it for the life of the JVM. */
@SuppressWarnings("StaticAssignmentOfThrowable") // a start that failed is not tried again for each test
public final class SharedBroker {
    static final String CHOICE = "AMQP_TEST_BROKER";
    static final String MANAGEMENT = "AMQP_TEST_MANAGEMENT_URL";
    static final String IMAGE = "AMQP_TEST_IMAGE";

    private static @Nullable Broker shared;
    private static @Nullable RuntimeException failure;

    private SharedBroker() {}

    /** Starts it on first use. If that fails, later calls fail at once for the same reason. */
    public static synchronized Broker shared() {
        if (failure != null) {
            throw new IllegalStateException(failure.getMessage(), failure);
        }
        if (shared == null) {
            try {
                shared = choose(System.getenv());
            } catch (RuntimeException e) {
                failure = e;
                throw e;
            }
        }
        return shared;
    }

    public static Broker choose(Map<String, String> env) {
        // Lets Docker see Testcontainers when this module is on the module path.
        SharedBroker.class
                .getModule()
                .addReads(SharedBroker.class.getClassLoader().getUnnamedModule());

        String choice = env.getOrDefault(CHOICE, "").strip();
        String image = env.getOrDefault(IMAGE, "rabbitmq:4.2-management");
        return switch (choice.toLowerCase(Locale.ROOT)) {
            case "" -> BrokerContainer.isAvailable() ? BrokerContainer.start(image) : new LocalBroker();
            case "docker" -> BrokerContainer.start(image);
            case "local" -> new LocalBroker();
            default -> running(choice, env.get(MANAGEMENT));
        };
    }

    private static Broker running(String url, @Nullable String managementUrl) {
        if (!url.toLowerCase(Locale.ROOT).startsWith("amqp://")) {
            throw new IllegalStateException(CHOICE + " must be docker, local or an amqp:// URL."
                    + " It cannot be amqps://, because the fault proxy reads the frames.");
        }
        BrokerAddress address = BrokerAddress.parse(url).getOrThrow();
        var endpoint = new BrokerEndpoint(address.host(), address.port(), address.user(), address.password());
        String management = managementUrl != null ? managementUrl : "http://" + endpoint.hostInUri() + ":15672";
        return new ManagedBroker(endpoint, management, null);
    }
}
