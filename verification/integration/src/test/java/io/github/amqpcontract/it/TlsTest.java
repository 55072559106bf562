package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.SocketConfigurator;
import io.github.amqpcontract.client.Client;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The broker's own TLS listener, which demands a client certificate. */
class TlsTest {
    private static TestCertificates certificates;
    private static SSLContext context;
    private static String virtualHost;
    private static int port;
    private static int misnamedPort;

    private final JobQueue line = JobQueue.quorum();

    @BeforeAll
    static void listen(@TempDir Path folder) throws Exception {
        certificates = new TestCertificates(folder);
        certificates.issue("broker", "ip:127.0.0.1");
        certificates.issue("billing", "dns:elsewhere.invalid");
        context = certificates.context("billing");
        PrivateBroker broker = PrivateBroker.get();
        port = broker.listenForTls(certificates.authorityFile(), certificates.certificateAndKeyFile("broker"));
        misnamedPort = broker.listenForTls(certificates.authorityFile(), certificates.certificateAndKeyFile("billing"));
        virtualHost = broker.newVirtualHost();
        broker.eval("ok = rabbit_auth_backend_internal:add_user(<<\"billing\">>, <<\"unused\">>, <<\"test\">>)");
        broker.allow("billing", virtualHost);
    }

    @Test
    void connectsOnlyToATrustedCertificateForTheRightName() {
        var untrusted = line.client().uri(uri(port)).connect();
        var wrongName = secure(misnamedPort).connect();

        assertThat(IntegrationAssertions.cause(untrusted)).hasMessageContaining("certificate was refused");
        assertThat(IntegrationAssertions.cause(wrongName))
                .hasMessageContainingAll("certificate was refused", "127.0.0.1");
        publishes(secure(port));
    }

    @Test
    void aClientCertificateLogsIn() {
        // The password is wrong, so only the certificate can let it in.
        String uri = uri(port).replace("//", "//billing:wrong@");

        Client.Builder builder = line.client()
                .uri(uri + "?auth_mechanism=external")
                .connectionFactory(factory -> factory.useSslProtocol(context));

        publishes(builder);
        assertThat(IntegrationAssertions.cause(builder.uri(uri).connect())).hasMessageContaining("ACCESS_REFUSED");
    }

    @Test
    void aMissingClientCertificateFailsAtOnce() throws Exception {
        SSLContext anonymous = certificates.context();

        var result = line.client()
                .uri(uri(port))
                .connectTimeout(ofMinutes(10))
                .connectionFactory(factory -> factory.useSslProtocol(anonymous))
                .connect();

        assertThat(IntegrationAssertions.cause(result)).hasMessageContaining("TLS failed");
    }

    @Test
    void aMechanismThatTheBrokerDoesNotOfferFailsAtOnceUnlessAnotherIsNamed() {
        String withoutTls = PrivateBroker.get().uri(virtualHost) + "?auth_mechanism=EXTERNAL";

        assertThat(IntegrationAssertions.cause(line.client()
                        .uri(withoutTls)
                        .connectTimeout(ofMinutes(10))
                        .connect()))
                .hasMessageContaining("offers only the login mechanisms PLAIN");
        publishes(line.client().uri(withoutTls + "&auth_mechanism=plain"));
    }

    @Test
    void theSocketConfiguratorSeesTheTlsSocketBeforeItsHandshake() throws Exception {
        List<SSLSocket> seen = new CopyOnWriteArrayList<>();

        publishes(configured(port, socket -> {
            ((SSLSocket) socket).setEnabledProtocols(new String[] {"TLSv1.2"});
            seen.add((SSLSocket) socket);
        }));

        assertThat(seen).extracting(socket -> socket.getSession().getProtocol()).containsExactly("TLSv1.2");
    }

    @Test
    void theSocketConfiguratorCanStillBind() {
        publishes(configured(port, socket -> socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))));
    }

    @Test
    void theSocketConfiguratorCannotTurnOffTheCheckOfTheHostName() {
        var result = configured(misnamedPort, socket -> {
                    var parameters = ((SSLSocket) socket).getSSLParameters();
                    parameters.setEndpointIdentificationAlgorithm("");
                    ((SSLSocket) socket).setSSLParameters(parameters);
                })
                .connect();

        assertThat(IntegrationAssertions.cause(result)).hasMessageContaining("certificate was refused");
    }

    private Client.Builder configured(int listener, SocketConfigurator configurator) {
        return secure(listener).connectionFactory(factory -> factory.setSocketConfigurator(configurator));
    }

    private Client.Builder secure(int listener) {
        return line.client().uri(uri(listener)).connectionFactory(factory -> factory.useSslProtocol(context));
    }

    private void publishes(Client.Builder builder) {
        try (Client client = builder.connect().getOrThrow()) {
            assertThat(client.publish(line.jobs(), job(1)).isOk()).isTrue();
        }
    }

    private static String uri(int listener) {
        return "amqps://127.0.0.1:" + listener + "/" + virtualHost;
    }
}
