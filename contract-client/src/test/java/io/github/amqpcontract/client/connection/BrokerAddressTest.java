package io.github.amqpcontract.client.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import java.net.URLEncoder;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerAddressTest {
    @ParameterizedTest
    @CsvSource({
        "amqp://u:p@host, host 5672 u p /",
        "amqp://u:p@host/, host 5672 u p /",
        "amqp://u:p@host/%2F, host 5672 u p /",
        "amqp://u:p@host/%2f, host 5672 u p /",
        "amqp://u:p@host:1/a%2Fb, host 1 u p a/b",
        "amqp://u:p@rabbit_mq/v, rabbit_mq 5672 u p v",
        "amqp://u:p%40ss@host, host 5672 u p@ss /",
        "amqps://host?auth_mechanism=EXTERNAL&heartbeat=3, host 5671 guest guest /",
        "amqp://u:a+b@host, host 5672 u a+b /",
        "AMQPS://u:p@[::1]?heartbeat=3, ::1 5671 u p /",
    })
    void readsTheExactHostLoginAndVirtualHost(String uri, String expected) {
        BrokerAddress address = BrokerAddress.parse(uri).getOrThrow();

        assertThat(String.join(
                        " ",
                        address.host(),
                        "" + address.port(),
                        address.user(),
                        address.password(),
                        address.virtualHost()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "amqp://u:hunter@2@host",
                "amqp://u:hunter/2@host",
                "amqp://u:hunter#2@host",
                "amqp://u:hunter%2@host",
                "amqp://u:hunter2@",
                "amqp://u:hunter2@host:0",
                "amqp://u:hunter2@host/a/b",
                "http://u:hunter2@host",
                "amqp://u:hunter2@host?auth_mechanism=hunter",
                "amqp://hunter2@host",
                "amqp://",
                "amqp:///v",
                "",
            })
    void refusesWhatIsAmbiguousWithoutQuotingIt(String uri) {
        assertThat(BrokerAddress.parse(uri))
                .isInstanceOf(Result.Err.class)
                .asString()
                .contains("The broker's URI")
                .doesNotContain("hunter");
    }

    @Provide
    Arbitrary<String> nearUris() {
        Arbitrary<String> piece = Arbitraries.oneOf(
                Arbitraries.of(":", "@", "/", "?", "#", "%", "%2F", "%ff", "[", "]", "h", "99999", "heartbeat=", "&"),
                Arbitraries.strings().ofMaxLength(3));
        return piece.list().ofMaxSize(12).map(pieces -> "amqp://" + String.join("", pieces));
    }

    @Property(seed = "18", tries = 3_000)
    void anyTextGivesAnAddressOrAnError(@ForAll("nearUris") String uri) {
        assertThat(BrokerAddress.parse(uri).isDefect()).isFalse();
    }

    @Provide
    Arbitrary<String> words() {
        return Arbitraries.strings().withCharRange(' ', 'ӿ').ofMinLength(1).ofMaxLength(12);
    }

    @Property(seed = "19", tries = 500)
    void escapedPartsComeBackExactly(@ForAll("words") String password, @ForAll("words") String virtualHost) {
        BrokerAddress address = BrokerAddress.parse("amqp://u:hunter" + escape(password) + "@h/" + escape(virtualHost))
                .getOrThrow();

        assertThat(address.password()).isEqualTo("hunter" + password);
        assertThat(address.virtualHost()).isEqualTo(virtualHost);
        assertThat(address.toString()).doesNotContain("hunter");
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
