package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** Nothing here connects. */
class RabbitAddressesTest {
    private static RabbitSettings settings(Map<String, String> properties) {
        MapConfigurationPropertySource source = new MapConfigurationPropertySource();
        properties.forEach((name, value) -> source.put("spring.rabbitmq." + name, value));
        return new Binder(source).bindOrCreate("spring.rabbitmq", RabbitSettings.class);
    }

    private static List<String> uris(Map<String, String> properties) {
        return RabbitAddresses.of(settings(properties)).uris();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            addresses    | ''      | amqp://guest:guest@localhost:5672/%2F
            virtual-host | ''      | amqp://guest:guest@localhost:5672/%2F
            virtual-host | /a b    | amqp://guest:guest@localhost:5672/%2Fa%20b
            port         | 1234    | amqp://guest:guest@localhost:1234/%2F
            host         | mq_1    | amqp://guest:guest@mq_1:5672/%2F
            host         | ::1     | amqp://guest:guest@[::1]:5672/%2F
            host         | [::1]   | amqp://guest:guest@[::1]:5672/%2F
            ssl.enabled  | true    | amqps://guest:guest@localhost:5671/%2F
            ssl.bundle   | mq      | amqps://guest:guest@localhost:5671/%2F
            password     | a+b %41 | amqp://guest:a%2Bb%20%2541@localhost:5672/%2F
            """)
    void settingsMeanWhatTheyDoInSpringBoot(String name, String value, String uri) {
        assertThat(uris(Map.of(name, value))).containsExactly(uri);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a                          | amqp://u:p@a:5672/v
            [::1]:7                    | amqp://u:p@[::1]:7/v
            AMQPS://a                  | amqps://u:p@a:5671/v
            x@a/                       | amqp://x:p@a:5672/%2F
            amqp://x:y/z?#:+@a:7/w     | amqp://x:y%2Fz%3F%23%3A%2B@a:7/w
            amqp://x:%40%2C%25@a/%2Fw  | amqp://x:%40%2C%25@a:5672/%2Fw
            """)
    void anAddressReplacesHostAndPortAndOverridesWhatElseItNames(String address, String uri) {
        assertThat(uris(Map.of(
                        "addresses",
                        address,
                        "host",
                        "h",
                        "port",
                        "1",
                        "username",
                        "u",
                        "password",
                        "p",
                        "virtual-host",
                        "v")))
                .containsExactly(uri);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            100%            | 100%
            %zz%4           | %zz%4
            50%be%c3        | 50%be%c3
            a%40b%          | a@b%
            %2540+%24%5C    | %40+$\\
            %c3%A9%E2%82%AC | é€
            %F0%9F%98%80    | 😀
            """)
    void aPercentSignStandsForItselfUnlessItEscapesACharacter(String written, String meant) {
        assertThat(uris(Map.of("addresses", "amqp://" + written + ":" + written + "@a/" + written)))
                .isEqualTo(uris(Map.of("host", "a", "username", meant, "password", meant, "virtual-host", meant)));
    }

    @Test
    void laterAddressesTakeWhatTheyLeaveOutFromTheFirst() {
        assertThat(uris(Map.of("addresses", "amqps://x:y@a:7/w, b,c:9")))
                .containsExactly("amqps://x:y@a:7/w", "amqps://x:y@b:5671/w", "amqps://x:y@c:9/w");
    }

    @Test
    void theSchemeOverridesTheSslSetting() {
        assertThat(uris(Map.of("addresses", "amqp://a", "ssl.enabled", "true")))
                .containsExactly("amqp://guest:guest@a:5672/%2F");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "amqp://u:s3@cret@a",
                "amqp://u:s3,cret@a",
                "amqp://u:333,s3cret@a",
                "amqp://u:s3cret",
                "amqp://u:s3cret@a,amqps://b"
            })
    void aDoubtfulAddressIsRefusedWithoutBeingQuoted(String addresses) {
        Throwable refusal = catchThrowable(() -> uris(Map.of("addresses", addresses)));

        assertThat(refusal).isInstanceOf(StartupFailure.class).hasNoCause();
        assertThat(refusal.getMessage()).contains("spring.rabbitmq.addresses").doesNotContain("s3", "cret", "333");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,b", "a:5672", "amqp://u:s3cret@a", ""})
    void theHostMustBeOneHost(String host) {
        assertThat(catchThrowable(() -> uris(Map.of("host", host))))
                .hasMessageContaining("spring.rabbitmq.host is not one host")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void theSettingsPrintNoPassword() {
        RabbitSettings settings =
                settings(Map.of("password", "s3cret", "addresses", "u:s3cret@a", "ssl.key-store-password", "s3cret"));

        assertThat(settings + " " + settings.ssl()).doesNotContain("s3cret");
    }
}
