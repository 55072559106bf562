package io.github.amqpcontract.testkit.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A shell plays the node. It answers a request with the request's own text. */
class ErlangConsoleTest {
    @Test
    void answersThatComeOutOfOrderReachTheirOwnCallers() throws IOException {
        var console = console("read a x; read b y; echo noise; echo \"@answer $b ok $y\"; echo \"@answer $a ok $x\"");

        var other = CompletableFuture.supplyAsync(() -> console.eval("one"), work -> new Thread(work).start());

        assertThat(console.eval("two")).isEqualTo("two.");
        assertThat(other.join()).isEqualTo("one.");
    }

    @Test
    void anErrorInTheNodeIsThrown() throws IOException {
        var console = console("read a x; echo \"@answer $a error $x\"");

        assertThatThrownBy(() -> console.eval("badarg")).hasMessageContaining("RabbitMQ raised badarg");
    }

    @Test
    void aNodeThatEndsFailsWaitingAndLaterCallsWithItsLastWords() throws IOException {
        var console = console("read a x; echo BOOT FAILED");

        assertThatThrownBy(() -> console.eval("waiting")).hasMessageContaining("BOOT FAILED");
        assertThatThrownBy(() -> console.eval("later")).hasMessageContaining("BOOT FAILED");
    }

    private static ErlangConsole console(String script) throws IOException {
        return new ErlangConsole(new ProcessBuilder("sh", "-c", script).start());
    }
}
