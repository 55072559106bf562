package io.github.amqpcontract.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@AmqpTest
class DemoTest {
    static Set<String> scenes() {
        return Demo.SCENES.keySet();
    }

    @ParameterizedTest
    @MethodSource("scenes")
    void tellsItsStory(String scene, TestBroker broker) throws Exception {
        var printed = new ByteArrayOutputStream();

        Demo.SCENES.get(scene).play(broker, new DemoTranscript(new PrintStream(printed, true, UTF_8)));

        assertThat(printed.toString(UTF_8)).contains("All as expected.");
    }
}
