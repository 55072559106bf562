package io.github.amqpcontract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class EncodedCheckTest {
    private final Encoded message =
            Encoded.builder("orders", "placed").body(new byte[10]).build();

    @Test
    void passesWhatCouldBeSent() {
        assertThat(message.check(Limits.defaults()).getOrThrow()).isSameAs(message);
    }

    @Test
    void listsEverythingThatKeepsAMessageFromBeingSent() {
        Encoded bad = message.toBuilder().priority(256).build();

        assertThat(paths(bad.check(Limits.defaults().maxBodyBytes(9)))).containsExactly("priority", "body");
    }

    @Test
    void refusesMissingLimits() {
        assertThat(message.check(null).isErr()).isTrue();
    }

    private static List<String> paths(Result<Encoded, ValidationError> result) {
        return ((Result.Err<Encoded, ValidationError>) result)
                .error().issues().stream().map(ValidationError.Issue::path).toList();
    }
}
