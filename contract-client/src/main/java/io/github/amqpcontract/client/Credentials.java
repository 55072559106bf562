package io.github.amqpcontract.client;

import io.github.amqpcontract.wire.Text;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A login to the broker, as the supplier given to {@link ConnectionOptions#credentials} returns it. Immutable. Its
 * {@code toString} leaves out the secret.
 */
public final class Credentials {
    private final String user;
    private final String secret;
    private final @Nullable Instant expiry;

    private Credentials(String user, String secret, @Nullable Instant expiry) {
        this.user = user;
        this.secret = secret;
        this.expiry = expiry;
    }

    /** A user with a password or an OAuth 2 token. The broker ignores the user of a token, so that may be empty. */
    public static Credentials of(String user, String secret) {
        return new Credentials(Objects.toString(user, ""), Objects.toString(secret, ""), null);
    }

    /** The same login, valid until that moment. An open connection renews it when half of the time left has passed. */
    public Credentials expiresAt(Instant expiry) {
        return new Credentials(user, secret, expiry);
    }

    public String user() {
        return user;
    }

    public String secret() {
        return secret;
    }

    /** When it stops being valid, if it does. */
    public Optional<Instant> expiry() {
        return Optional.ofNullable(expiry);
    }

    @Override
    public String toString() {
        return "credentials of \"" + Text.printable(user) + "\"" + (expiry == null ? "" : " until " + expiry);
    }
}
