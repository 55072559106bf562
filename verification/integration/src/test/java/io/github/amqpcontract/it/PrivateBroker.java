package io.github.amqpcontract.it;

import static io.github.amqpcontract.testkit.node.ErlangEvaluator.binary;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.testkit.node.Cluster;
import io.github.amqpcontract.testkit.node.LoopbackPorts;
import io.github.amqpcontract.testkit.node.Node;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/**
 * A second node, for tests that need plugins or a setting that cannot be undone. It has RabbitMQ's OAuth and certificate
 * plugins, starts on first use, and ends with the JVM.
 */
final class PrivateBroker {
    private static final class Started {
        static final PrivateBroker BROKER = new PrivateBroker();
    }

    private final Node node = Cluster.start(1, List.of()).nodes().get(0);
    private final KeyPair signingKeys;

    private PrivateBroker() {
        try {
            signingKeys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        } catch (GeneralSecurityException noRsa) {
            throw new IllegalStateException(noRsa);
        }
        String publicKey =
                TestCertificates.pem("PUBLIC KEY", signingKeys.getPublic().getEncoded());
        // A channel remembers a permission until its next tick, which is a minute away by default.
        eval("""
                {ok, File} = application:get_env(rabbit, enabled_plugins_file),
                ok = file:write_file(File, "[rabbitmq_auth_backend_oauth2, rabbitmq_auth_mechanism_ssl]."),
                {ok, _, _} = rabbit_plugins:ensure(File),
                Plugin = rabbitmq_auth_backend_oauth2,
                application:set_env(Plugin, resource_server_id, <<"rabbitmq">>),
                application:set_env(Plugin, key_config, [{signing_keys, #{<<"k">> => {pem, %s}}}]),
                application:set_env(rabbit, auth_backends, [rabbit_auth_backend_internal, rabbit_auth_backend_oauth2]),
                application:set_env(rabbit, auth_mechanisms, ['PLAIN', 'EXTERNAL']),
                application:set_env(rabbit, ssl_cert_login_from, common_name),
                application:set_env(rabbit, channel_tick_interval, 100)""".formatted(binary(publicKey)));
    }

    static PrivateBroker get() {
        return Started.BROKER;
    }

    @CanIgnoreReturnValue
    String eval(String expressions) {
        return node.eval(expressions);
    }

    /** Makes a virtual host, in which guest may do anything. */
    String newVirtualHost() {
        String name = "t" + UUID.randomUUID().toString().substring(0, 8);
        eval("ok = rabbit_vhost:add(%s, <<\"test\">>)".formatted(binary(name)));
        allow("guest", name);
        return name;
    }

    void allow(String user, String virtualHost) {
        eval("All = <<\".*\">>, ok = rabbit_auth_backend_internal:set_permissions(%s, %s, All, All, All, <<\"test\">>)"
                .formatted(binary(user), binary(virtualHost)));
    }

    /** Names no user. */
    String uri(String virtualHost) {
        return "amqp://" + LoopbackPorts.LOOPBACK + ":" + node.port() + "/" + virtualHost;
    }

    /** A signed token that allows everything. The broker reads its expiry in whole seconds. */
    String token(Instant expiry) {
        String claims = """
                {"sub":"billing","aud":["rabbitmq"],"exp":%d,"jti":"%s",
                 "scope":["rabbitmq.configure:*/*/*","rabbitmq.write:*/*/*","rabbitmq.read:*/*/*"]}""".formatted(expiry.getEpochSecond(), UUID.randomUUID());
        String signed =
                base64("{\"alg\":\"RS256\",\"kid\":\"k\"}".getBytes(UTF_8)) + "." + base64(claims.getBytes(UTF_8));
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(signingKeys.getPrivate());
            signature.update(signed.getBytes(UTF_8));
            return signed + "." + base64(signature.sign());
        } catch (GeneralSecurityException noRsa) {
            throw new IllegalStateException(noRsa);
        }
    }

    /** Listens for TLS from clients whose certificate that authority signed, and gives the port. */
    int listenForTls(Path authority, Path certificateAndKey) {
        int port = LoopbackPorts.free();
        eval("""
                Own = binary_to_list(%s),
                application:set_env(rabbit, ssl_options, [{cacertfile, binary_to_list(%s)}, {certfile, Own},
                    {keyfile, Own}, {verify, verify_peer}, {fail_if_no_peer_cert, true}]),
                ok = rabbit_networking:start_ssl_listener({"%s", %d}, rabbit_networking:ensure_ssl(), 1, 1)""".formatted(
                binary(certificateAndKey.toString()), binary(authority.toString()), LoopbackPorts.LOOPBACK, port));
        return port;
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
