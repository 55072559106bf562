package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.CredentialsProvider;
import com.rabbitmq.client.impl.CredentialsRefreshService;
import com.rabbitmq.client.impl.DefaultCredentialsProvider;
import com.rabbitmq.client.impl.DefaultCredentialsRefreshService.DefaultCredentialsRefreshServiceBuilder;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.jks.JksSslStoreBundle;
import org.springframework.boot.ssl.jks.JksSslStoreDetails;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@AmqpTest
@ExtendWith(OutputCaptureExtension.class)
class ConnectionSettingsTest {
    private static final String STORE_PASSWORD = "store-secret";

    private static String store;

    /** One self-signed certificate serves both ends. */
    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("store.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=dns:localhost",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .start();
        assertThat(keytool.waitFor()).isZero();
        store = file.toUri().toString();
    }

    private static RecordingProxy tlsRelay(TestBroker broker) throws Exception {
        JksSslStoreDetails details = JksSslStoreDetails.forLocation(store).withPassword(STORE_PASSWORD);
        return new RecordingProxy(
                SslBundle.of(new JksSslStoreBundle(details, details))
                        .createSslContext()
                        .getServerSocketFactory(),
                broker.uri());
    }

    private static ApplicationContextRunner at(String host, int port, TestBroker broker) {
        URI uri = URI.create(broker.uri());
        String[] login = uri.getUserInfo().split(":", 2);
        return TestApplications.publisher(
                "spring.rabbitmq.host=" + host,
                "spring.rabbitmq.port=" + port,
                "spring.rabbitmq.username=" + login[0],
                "spring.rabbitmq.password=" + login[1],
                "spring.rabbitmq.virtual-host=" + uri.getPath().substring(1));
    }

    private static ApplicationContextRunner withBundle(ApplicationContextRunner application) {
        return application.withPropertyValues(
                "spring.rabbitmq.ssl.bundle=mq",
                "spring.ssl.bundle.jks.mq.keystore.location=" + store,
                "spring.ssl.bundle.jks.mq.keystore.password=" + STORE_PASSWORD,
                "spring.ssl.bundle.jks.mq.truststore.location=" + store,
                "spring.ssl.bundle.jks.mq.truststore.password=" + STORE_PASSWORD);
    }

    private static void assertPublishes(ApplicationContextRunner application, TestBroker broker) {
        application.run(context -> context.getBean(Client.class)
                .publish(StoreContract.SHIP, new StoreContract.Order("A-1"))
                .getOrThrow());
        assertThat(broker.depth("shipping")).isOne();
    }

    private static String failureOf(AssertableApplicationContext context) {
        assertThat(context).hasFailed();
        StringWriter trace = new StringWriter();
        context.getStartupFailure().printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    @Test
    void connectsWithHostPortLoginAndVirtualHostUnderTheApplicationsName(TestBroker broker) throws Exception {
        try (RecordingProxy relay = new RecordingProxy(ServerSocketFactory.getDefault(), broker.uri())) {
            assertPublishes(
                    at("localhost", relay.port(), broker).withPropertyValues("spring.application.name=till"), broker);

            assertThat(relay.sent()).contains("till (publishing)");
        }
    }

    @Test
    void movesOnToTheNextAddressAfterTheConnectionTimeout(TestBroker broker) throws Exception {
        URI uri = URI.create(broker.uri());
        try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            assertPublishes(
                    at("localhost", silent.getLocalPort(), broker)
                            .withPropertyValues(
                                    "spring.rabbitmq.connection-timeout=1500",
                                    "spring.rabbitmq.addresses=localhost:" + silent.getLocalPort() + "," + uri.getHost()
                                            + ":" + uri.getPort()),
                    broker);
        }
    }

    @Test
    void givesClientAndWorkerTheHeartbeatInSecondsAndTheTimeoutInMilliseconds(TestBroker broker) {
        List<ConnectionFactory> client = new CopyOnWriteArrayList<>();
        List<ConnectionFactory> worker = new CopyOnWriteArrayList<>();

        TestApplications.biller(broker)
                .withPropertyValues(
                        "spring.rabbitmq.requested-heartbeat=17", "spring.rabbitmq.connection-timeout=23000")
                .withBean(ClientCustomizer.class, () -> builder -> builder.connectionFactory(client::add))
                .withBean(WorkerCustomizer.class, () -> builder -> builder.connectionFactory(worker::add))
                .run(context -> assertThat(List.of(client.get(0), worker.get(0)))
                        .allSatisfy(factory -> {
                            assertThat(factory.getRequestedHeartbeat()).isEqualTo(17);
                            assertThat(factory.getConnectionTimeout()).isEqualTo(23_000);
                        }));
    }

    @Test
    void sendsAnOddPasswordAsItIsAndNeverShowsIt(TestBroker broker, CapturedOutput log) throws Exception {
        String password = "s3cret@:/?#%41+ ,&=\\\"é€😀";
        try (RecordingProxy relay = new RecordingProxy(ServerSocketFactory.getDefault(), broker.uri())) {
            at("localhost", relay.port(), broker)
                    .withPropertyValues("spring.rabbitmq.username=a:b@c", "spring.rabbitmq.password=" + password)
                    .run(context -> assertThat(failureOf(context))
                            .contains("ACCESS_REFUSED")
                            .doesNotContain("s3cret"));

            assertThat(relay.sent()).contains("\0a:b@c\0" + password);
            assertThat(log.getAll()).contains("ACCESS_REFUSED").doesNotContain("s3cret");
        }
    }

    @Test
    void theClientAndTheWorkerLogInWithACredentialsProviderBean(TestBroker broker) {
        URI uri = URI.create(broker.uri());
        String[] login = uri.getUserInfo().split(":", 2);
        TestApplications.biller(broker)
                .withPropertyValues(
                        "spring.rabbitmq.addresses=nobody:wrong@" + uri.getHost() + ":" + uri.getPort() + uri.getPath())
                .withBean(CredentialsProvider.class, () -> new DefaultCredentialsProvider(login[0], login[1]))
                .run(context -> {
                    context.getBean(Client.class)
                            .publish(StoreContract.PLACED, new StoreContract.Order("A-1"))
                            .getOrThrow();
                    broker.awaitIdle(StoreContract.BILL);
                });
    }

    @Test
    void aCredentialsRefreshServiceBeanRenewsCredentialsThatExpire(TestBroker broker) {
        String[] login = URI.create(broker.uri()).getUserInfo().split(":", 2);
        CredentialsProvider expiring = new DefaultCredentialsProvider(login[0], login[1]) {
            @Override
            public Duration getTimeBeforeExpiration() {
                return Duration.ofHours(1);
            }
        };
        List<Duration> scheduled = new CopyOnWriteArrayList<>();
        CredentialsRefreshService service = new DefaultCredentialsRefreshServiceBuilder()
                .refreshDelayStrategy(left -> {
                    scheduled.add(left);
                    return left;
                })
                .build();
        TestApplications.publisher(broker)
                .withBean(CredentialsProvider.class, () -> expiring)
                .withBean(CredentialsRefreshService.class, () -> service)
                .run(context -> assertThat(scheduled).contains(Duration.ofHours(1)));
    }

    @Test
    void aPublisherCanDeclareItsExchangesAndNoQueue(TestBroker broker) throws Exception {
        TestApplications.publisher(broker)
                .withPropertyValues("amqp-contract.topology=declare-exchanges")
                .run(context -> assertThat(context).hasNotFailed());

        broker.channel().exchangeDeclarePassive("shop");
        assertThat(catchThrowable(() -> broker.depth("billing"))).hasMessageContaining("There is no queue");
    }

    @Test
    void givesUpOnABrokerThatCannotBeReached(TestBroker broker) {
        try (var down = broker.faults().refuseConnections()) {
            TestApplications.publisher(broker)
                    .withPropertyValues("amqp-contract.connect-timeout=300ms")
                    .run(context -> assertThat(failureOf(context))
                            .contains("Cannot connect to RabbitMQ", "Check the spring.rabbitmq settings"));
        }
    }

    @Test
    void usesAnSslBundleForTrustAndForItsOwnCertificate(TestBroker broker) throws Exception {
        try (RecordingProxy relay = tlsRelay(broker)) {
            assertPublishes(withBundle(at("localhost", relay.port(), broker)), broker);
        }
    }

    @Test
    void keepsToTheProtocolsAndCiphersOfTheBundle(TestBroker broker) throws Exception {
        String cipher = "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256";
        try (RecordingProxy relay = tlsRelay(broker)) {
            withBundle(at("localhost", relay.port(), broker))
                    .withPropertyValues("spring.ssl.bundle.jks.mq.options.enabled-protocols=TLSv1.2")
                    .run(context -> assertThat(relay.session().getProtocol()).isEqualTo("TLSv1.2"));
            withBundle(at("localhost", relay.port(), broker))
                    .withPropertyValues("spring.ssl.bundle.jks.mq.options.ciphers=" + cipher)
                    .run(context -> assertThat(relay.session().getCipherSuite()).isEqualTo(cipher));
        }
    }

    @Test
    void usesKeyAndTrustStores(TestBroker broker) throws Exception {
        try (RecordingProxy relay = tlsRelay(broker)) {
            assertPublishes(
                    at("localhost", relay.port(), broker)
                            .withPropertyValues(
                                    "spring.rabbitmq.ssl.enabled=true",
                                    "spring.rabbitmq.ssl.key-store=" + store,
                                    "spring.rabbitmq.ssl.key-store-password=" + STORE_PASSWORD,
                                    "spring.rabbitmq.ssl.trust-store=" + store,
                                    "spring.rabbitmq.ssl.trust-store-password=" + STORE_PASSWORD),
                    broker);
        }
    }

    @Test
    void refusesACertificateThatIsUnknownOrForAnotherName(TestBroker broker) throws Exception {
        try (RecordingProxy relay = tlsRelay(broker)) {
            for (ApplicationContextRunner application : List.of(
                    at("localhost", relay.port(), broker).withPropertyValues("spring.rabbitmq.ssl.enabled=true"),
                    withBundle(at("127.0.0.1", relay.port(), broker)))) {
                application.run(context -> assertThat(failureOf(context)).contains("certificate was refused"));
            }
            assertThat(relay.sent()).isEmpty();
        }
    }

    @Test
    void saysWhatIsWrongWithTheTlsSettings(TestBroker broker) {
        URI uri = URI.create(broker.uri());
        ApplicationContextRunner tls =
                at(uri.getHost(), uri.getPort(), broker).withPropertyValues("spring.rabbitmq.ssl.enabled=true");

        tls.withPropertyValues("spring.rabbitmq.ssl.bundle=nope")
                .run(context -> assertThat(failureOf(context)).contains("TLS for RabbitMQ cannot be set up", "'nope'"));
        tls.withPropertyValues(
                        "spring.rabbitmq.ssl.key-store=" + store, "spring.rabbitmq.ssl.key-store-password=s3cret")
                .run(context -> assertThat(failureOf(context))
                        .contains("password was incorrect")
                        .doesNotContain("s3cret"));
        tls.withPropertyValues("spring.rabbitmq.ssl.validate-server-certificate=false")
                .run(context -> assertThat(failureOf(context)).contains("turns off a check"));
    }

    @Test
    void warnsWhenAnAddressTurnsTlsOff(TestBroker broker, CapturedOutput log) {
        assertPublishes(
                TestApplications.publisher(broker).withPropertyValues("spring.rabbitmq.ssl.enabled=true"), broker);

        assertThat(log.getAll()).contains("Connecting without TLS");
    }
}
