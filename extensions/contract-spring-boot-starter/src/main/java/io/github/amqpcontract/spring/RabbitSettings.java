package io.github.amqpcontract.spring;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The connection settings under Spring Boot's usual names. Boot's own class for them needs Spring AMQP.
 *
 * @param host The broker's host, unless addresses are given.
 * @param port The broker's port, unless addresses are given. Defaults to 5672, or to 5671 with TLS.
 * @param username The user, unless an address names one.
 * @param password The password, unless an address has one. It needs no escaping.
 * @param virtualHost The virtual host, unless an address names one.
 * @param addresses A cluster's nodes, tried in order. Each is host:port or an AMQP URI.
 * @param requestedHeartbeat The heartbeat, in seconds unless it has a unit. Defaults to 5; 0 takes the broker's.
 * @param connectionTimeout How long one attempt to connect may take. Defaults to at most 5 s; 0 sets no limit.
 */
@ConfigurationProperties("spring.rabbitmq")
record RabbitSettings(
        @DefaultValue("localhost") String host,
        @Nullable Integer port,
        @DefaultValue("guest") String username,
        @DefaultValue("guest") String password,
        @DefaultValue("/") String virtualHost,
        @DefaultValue List<String> addresses,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration requestedHeartbeat,
        @Nullable Duration connectionTimeout,
        @DefaultValue Ssl ssl) {

    @Override
    public String toString() {
        return "spring.rabbitmq";
    }

    /**
     * The TLS settings.
     *
     * @param enabled Whether to use TLS. An address's amqp:// or amqps:// overrides this.
     * @param bundle The SSL bundle to use. Naming one turns TLS on.
     * @param keyStore Where the client's certificate and key are, if there is no bundle.
     * @param keyStoreType The key store's format.
     * @param keyStorePassword The key store's password.
     * @param trustStore Where the certificates to trust are, if there is no bundle. Defaults to the JVM's.
     * @param trustStoreType The trust store's format.
     * @param trustStorePassword The trust store's password.
     * @param algorithm The protocol to ask the JVM for, if there is no bundle.
     * @param validateServerCertificate Must be true: the broker's certificate is always checked.
     * @param verifyHostname Must be true: the broker's name is always checked.
     */
    record Ssl(
            @DefaultValue("false") boolean enabled,
            @Nullable String bundle,
            @Nullable String keyStore,
            @DefaultValue("PKCS12") String keyStoreType,
            @Nullable String keyStorePassword,
            @Nullable String trustStore,
            @DefaultValue("JKS") String trustStoreType,
            @Nullable String trustStorePassword,
            @DefaultValue("TLS") String algorithm,
            @DefaultValue("true") boolean validateServerCertificate,
            @DefaultValue("true") boolean verifyHostname) {

        boolean requested() {
            return enabled || (bundle != null && !bundle.isBlank());
        }

        @Override
        public String toString() {
            return "spring.rabbitmq.ssl";
        }
    }
}
