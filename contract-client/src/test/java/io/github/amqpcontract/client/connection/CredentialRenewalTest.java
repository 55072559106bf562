package io.github.amqpcontract.client.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.client.Credentials;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CredentialRenewalTest {
    private final CompletableFuture<String> dropped = new CompletableFuture<>();
    private final AtomicInteger asked = new AtomicInteger();

    @Test
    void asksAgainAfterAFailureAndAfterACachedAnswerAndSendsOnlyANewSecret() throws Exception {
        Credentials first = expiringIn(3_000);
        CompletableFuture<Integer> sentAtAnswer = new CompletableFuture<>();
        CredentialRenewal renewal = new CredentialRenewal(
                first,
                () -> switch (asked.incrementAndGet()) {
                    case 1 -> throw new OutOfMemoryError();
                    case 2 -> first;
                    default -> Credentials.of("user", "second");
                },
                () -> sentAtAnswer.complete(asked.get()));

        renewal.start(dropped::complete);

        assertThat(sentAtAnswer.get()).isEqualTo(3);
        renewal.stop();
    }

    @Test
    void dropsTheConnectionAtTheExpiryEvenIfTheSupplierHangs() throws Exception {
        CompletableFuture<Credentials> answer = new CompletableFuture<>();
        CredentialRenewal renewal = new CredentialRenewal(expiringIn(1_000), answer::join, () -> true);

        renewal.start(dropped::complete);

        assertThat(dropped.get()).contains("expired", "no new ones came in time");
        renewal.stop();
        answer.cancel(false);
    }

    @Test
    void keepsAConnectionThatTheBrokerAllowedAgainstOurClock() throws Exception {
        CompletableFuture<Boolean> sent = new CompletableFuture<>();
        CredentialRenewal renewal = new CredentialRenewal(
                expiringIn(-60_000), () -> Credentials.of("user", "second"), () -> sent.complete(true));

        renewal.start(dropped::complete);

        sent.get();
        assertThat(dropped).isNotDone();
    }

    @Test
    void credentialsNeverShowTheirSecret() {
        assertThat(expiringIn(1).toString()).contains("user").doesNotContain("first");
    }

    private static Credentials expiringIn(long millis) {
        return Credentials.of("user", "first").expiresAt(Instant.now().plusMillis(millis));
    }
}
