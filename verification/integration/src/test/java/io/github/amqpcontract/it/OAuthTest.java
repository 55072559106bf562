package io.github.amqpcontract.it;

import static io.github.amqpcontract.it.IntegrationAssertions.until;
import static io.github.amqpcontract.it.JobQueue.job;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.impl.RefreshProtectedCredentialsProvider;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Credentials;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.client.Health.State;
import io.github.amqpcontract.client.PublishFailure.Reason;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Short-lived tokens, checked by the broker's own plugin. */
class OAuthTest {
    private static final int LIFE_SECONDS = 4;

    private record Token(String value, Instant expiry) {}

    private final PrivateBroker broker = PrivateBroker.get();
    private final String uri = broker.uri(broker.newVirtualHost());
    private final JobQueue line = JobQueue.retrying(JobQueue.backoff(10));
    private final List<Token> issued = new CopyOnWriteArrayList<>();
    private final List<Health> states = new CopyOnWriteArrayList<>();

    @Test
    void suppliedTokensAreRenewedWithoutReconnecting() {
        RecordingHandler seen = new RecordingHandler(delivery -> Handler.retry("again"));
        Client.Builder builder = line.client().uri(uri).credentials(() -> {
            Token token = fetchToken();
            return Credentials.of("", token.value()).expiresAt(token.expiry());
        });
        try (Client client = builder.onHealth(states::add).connect().getOrThrow();
                Worker worker = line.worker(seen)
                        .uri(uri)
                        .credentials(this::credentials)
                        .onHealth(states::add)
                        .start()
                        .getOrThrow()) {
            awaitExpiryOfTokensSoFar();

            client.publish(line.jobs(), job(1)).getOrThrow();

            assertThat(seen.await(4).attempts()).containsExactly(1, 2, 3, 4);
            assertThat(states).extracting(Health::state).containsOnly(State.RUNNING);
            assertThat(worker.health().state()).isEqualTo(State.RUNNING);
        }
    }

    @Test
    void amqpClientsOwnProviderIsRenewedToo() {
        var provider = new RefreshProtectedCredentialsProvider<Token>() {
            @Override
            protected Token retrieveToken() {
                return fetchToken();
            }

            @Override
            protected String usernameFromToken(Token token) {
                return "";
            }

            @Override
            protected String passwordFromToken(Token token) {
                return token.value();
            }

            @Override
            protected Duration timeBeforeExpiration(Token token) {
                return Duration.between(Instant.now(), token.expiry());
            }
        };
        try (Client client = connect(line.client().connectionFactory(f -> f.setCredentialsProvider(provider)))) {
            awaitExpiryOfTokensSoFar();

            client.publish(line.jobs(), job(1)).getOrThrow();
            assertThat(states).extracting(Health::state).containsExactly(State.RUNNING);
        }
    }

    @Test
    void aTokenOfUnknownExpiryIsReplacedByReconnecting() {
        AtomicInteger connections = new AtomicInteger();
        try (Client client = connect(line.client().connectionFactory(factory -> {
            connections.incrementAndGet();
            factory.setPassword(fetchToken().value());
        }))) {
            awaitExpiryOfTokensSoFar();

            assertThat(IntegrationAssertions.failure(client.publish(line.jobs(), job(1)))
                            .reason())
                    .isEqualTo(Reason.CONNECTION_LOST);
            client.publish(line.jobs(), job(2)).getOrThrow();

            until(() -> states.size() == 3);
            assertThat(states.get(1).toString()).contains("RECOVERING", "credentials expired");
            assertThat(connections).hasValue(2);
        }
    }

    @Test
    void healthTellsWhileTheSupplierFailsAndRecoversWithIt() {
        AtomicBoolean down = new AtomicBoolean();
        try (Client client = connect(line.client().credentials(() -> {
            if (down.get()) {
                throw new IllegalArgumentException("the token service is down");
            }
            return credentials();
        }))) {
            down.set(true);

            until(() -> states.size() == 2);
            assertThat(states.get(1).toString())
                    .contains("RECOVERING", "the token service is down")
                    .doesNotContain(issued.get(0).value());

            down.set(false);
            client.publish(line.jobs(), job(1)).getOrThrow();
            assertThat(client.health().state()).isEqualTo(State.RUNNING);
        }
    }

    @Test
    void anExpiredTokenFailsTheStartAtOnce() {
        String expired = broker.token(Instant.now().minusSeconds(60));

        var result = line.client()
                .uri(uri)
                .credentials(() -> Credentials.of("", expired))
                .connectTimeout(Duration.ofMinutes(10))
                .connect();

        assertThat(IntegrationAssertions.cause(result))
                .hasMessageContaining("ACCESS_REFUSED")
                .hasMessageNotContaining(expired);
    }

    private Client connect(Client.Builder builder) {
        return builder.uri(uri).onHealth(states::add).connect().getOrThrow();
    }

    private Credentials credentials() {
        Token token = fetchToken();
        return Credentials.of("", token.value()).expiresAt(token.expiry());
    }

    private Token fetchToken() {
        Instant expiry = Instant.now().plusSeconds(LIFE_SECONDS + 1).truncatedTo(SECONDS);
        Token token = new Token(broker.token(expiry), expiry);
        issued.add(token);
        return token;
    }

    private void awaitExpiryOfTokensSoFar() {
        Instant last = issued.get(issued.size() - 1).expiry();
        until(() -> Instant.now().isAfter(last.plusMillis(300)));
    }
}
