package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.Line.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A TLS listener of the test's own stands in front of the broker. */
@AmqpTest
class TlsTest {
    private static final char[] SECRET = "changeit".toCharArray();

    private final Line line = Line.quorum();

    @Test
    void connectsOnlyToATrustedCertificateForTheRightName(TestBroker broker, @TempDir Path folder) throws Exception {
        SSLContext right = selfSigned(folder, "ip:127.0.0.1");
        SSLContext otherName = selfSigned(folder, "dns:elsewhere.invalid");
        URI plain = URI.create(broker.directUri());

        try (ServerSocket good = listen(right, plain);
                ServerSocket misnamed = listen(otherName, plain)) {
            var untrusted = line.client().uri(secure(plain, good)).connect();
            var wrongName = line.client()
                    .uri(secure(plain, misnamed))
                    .connectionFactory(factory -> factory.useSslProtocol(otherName))
                    .connect();
            assertThat(Checks.cause(untrusted)).hasMessageContaining("certificate was refused");
            assertThat(Checks.cause(wrongName)).hasMessageContainingAll("certificate was refused", "127.0.0.1");

            try (Client client = line.client()
                    .uri(secure(plain, good))
                    .connectionFactory(factory -> factory.useSslProtocol(right))
                    .connect()
                    .getOrThrow()) {
                assertThat(client.publish(line.jobs(), job(1)).isOk()).isTrue();
            }
        }
    }

    private static String secure(URI plain, ServerSocket listener) {
        return "amqps://" + plain.getRawUserInfo() + "@127.0.0.1:" + listener.getLocalPort() + plain.getRawPath();
    }

    private static SSLContext selfSigned(Path folder, String name) throws Exception {
        Path file = folder.resolve(name.substring(0, 2) + ".p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Child.finish(
                new ProcessBuilder(
                                keytool,
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=test",
                                "-ext",
                                "san=" + name,
                                "-keystore",
                                file.toString(),
                                "-storepass",
                                new String(SECRET))
                        .redirectErrorStream(true)
                        .start(),
                0);
        KeyStore store = KeyStore.getInstance(file.toFile(), SECRET);
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, SECRET);
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    private static ServerSocket listen(SSLContext context, URI broker) throws IOException {
        ServerSocket listener =
                context.getServerSocketFactory().createServerSocket(0, 8, InetAddress.getLoopbackAddress());
        untilItFails(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getAllByName(broker.getHost())[0], broker.getPort());
                relay(client, server);
                relay(server, client);
            }
        });
        return listener;
    }

    private static void relay(Socket from, Socket to) {
        untilItFails(() -> {
            try (from;
                    to) {
                return from.getInputStream().transferTo(to.getOutputStream());
            }
        });
    }

    private static void untilItFails(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }
}
