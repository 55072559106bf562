package io.github.amqpcontract.spring;

import com.rabbitmq.client.ConnectionFactory;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.SslOptions;
import org.springframework.boot.ssl.jks.JksSslStoreBundle;
import org.springframework.boot.ssl.jks.JksSslStoreDetails;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.io.ResourceLoader;

/** Turns the {@code spring.rabbitmq.ssl} settings into an SSL bundle, and applies one to a connection. */
final class TlsSettings {
    private TlsSettings() {}

    /** A context holds a bundle's certificates, but not its options, which belong to the socket. */
    static void apply(SslBundle bundle, ConnectionFactory factory) {
        factory.useSslProtocol(bundle.createSslContext());
        String[] protocols = bundle.getOptions().getEnabledProtocols();
        String[] ciphers = bundle.getOptions().getCiphers();
        factory.setSocketConfigurator(factory.getSocketConfigurator().andThen(socket -> {
            if (socket instanceof SSLSocket secure) {
                if (protocols != null) {
                    secure.setEnabledProtocols(protocols);
                }
                if (ciphers != null) {
                    secure.setEnabledCipherSuites(ciphers);
                }
            }
        }));
    }

    /** Each connection asks again, and so gets the certificates of a bundle that was reloaded. */
    static Supplier<SslBundle> bundles(
            RabbitSettings.Ssl ssl, ObjectProvider<SslBundles> bundles, ResourceLoader resources) {
        if (!ssl.validateServerCertificate() || !ssl.verifyHostname()) {
            throw new StartupFailure(
                    "spring.rabbitmq.ssl turns off a check of the broker's certificate, which amqp-contract always makes.",
                    "Remove validate-server-certificate and verify-hostname. Trust the certificate with"
                            + " spring.rabbitmq.ssl.bundle or trust-store, and connect to a name that it holds.");
        }
        try {
            Supplier<SslBundle> bundle = bundle(ssl, bundles, resources);
            // Missing files and wrong passwords show now, and not as a broker that cannot be reached.
            bundle.get().createSslContext();
            return bundle;
        } catch (RuntimeException unusable) {
            throw new StartupFailure(
                    "TLS for RabbitMQ cannot be set up: "
                            + NestedExceptionUtils.getMostSpecificCause(unusable)
                                    .getMessage(),
                    "Check the bundle, or the stores and their passwords, under spring.rabbitmq.ssl.",
                    unusable);
        }
    }

    private static Supplier<SslBundle> bundle(
            RabbitSettings.Ssl ssl, ObjectProvider<SslBundles> bundles, ResourceLoader resources) {
        String name = ssl.bundle();
        if (name != null && !name.isBlank()) {
            SslBundles all = bundles.getObject();
            return () -> all.getBundle(name);
        }
        JksSslStoreBundle stores = new JksSslStoreBundle(
                store(ssl.keyStoreType(), ssl.keyStore(), ssl.keyStorePassword()),
                store(ssl.trustStoreType(), ssl.trustStore(), ssl.trustStorePassword()),
                resources);
        return () -> SslBundle.of(stores, SslBundleKey.NONE, SslOptions.NONE, ssl.algorithm());
    }

    private static @Nullable JksSslStoreDetails store(
            String type, @Nullable String location, @Nullable String password) {
        return location == null || location.isBlank() ? null : new JksSslStoreDetails(type, null, location, password);
    }
}
