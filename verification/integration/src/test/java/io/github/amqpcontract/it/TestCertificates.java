package io.github.amqpcontract.it;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A certificate authority of the test's own, and the certificates that it issues. Each has its alias as common name. */
final class TestCertificates {
    private static final String SECRET = "changeit";
    private static final String AUTHORITY = "authority";

    private final Path store;

    TestCertificates(Path folder) throws Exception {
        store = folder.resolve("keys.p12");
        generate(AUTHORITY, "-ext", "bc:c");
    }

    /** {@code hostName} is as keytool spells it, such as {@code ip:127.0.0.1}. */
    void issue(String alias, String hostName) throws Exception {
        generate(alias, "-signer", AUTHORITY, "-ext", "san=" + hostName);
    }

    /** Trusts the authority, and presents the certificates named. */
    SSLContext context(String... aliases) throws Exception {
        KeyStore all = load();
        KeyStore own = KeyStore.getInstance("PKCS12");
        own.load(null, null);
        own.setCertificateEntry(AUTHORITY, all.getCertificate(AUTHORITY));
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(own);
        for (String alias : aliases) {
            own.setKeyEntry(
                    alias,
                    all.getKey(alias, SECRET.toCharArray()),
                    SECRET.toCharArray(),
                    all.getCertificateChain(alias));
        }
        var keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(own, SECRET.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    Path authorityFile() throws Exception {
        return Files.writeString(store.resolveSibling(AUTHORITY + ".pem"), certificate(AUTHORITY));
    }

    Path certificateAndKeyFile(String alias) throws Exception {
        byte[] key = load().getKey(alias, SECRET.toCharArray()).getEncoded();
        return Files.writeString(store.resolveSibling(alias + ".pem"), certificate(alias) + pem("PRIVATE KEY", key));
    }

    static String pem(String label, byte[] encoded) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded));
    }

    private String certificate(String alias) throws Exception {
        return pem("CERTIFICATE", load().getCertificate(alias).getEncoded());
    }

    private KeyStore load() throws Exception {
        return KeyStore.getInstance(store.toFile(), SECRET.toCharArray());
    }

    private void generate(String alias, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-keysize",
                "2048",
                "-alias",
                alias,
                "-dname",
                "CN=" + alias,
                "-keystore",
                store.toString(),
                "-storepass",
                SECRET));
        command.addAll(List.of(options));
        SmallHeapJvm.finish(
                new ProcessBuilder(command).redirectErrorStream(true).start(), 0);
    }
}
