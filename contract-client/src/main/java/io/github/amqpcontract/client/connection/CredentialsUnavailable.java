package io.github.amqpcontract.client.connection;

import org.jspecify.annotations.Nullable;

/** The user's supplier gave no credentials. That is an outage and no refusal, since what it asks may come back. */
final class CredentialsUnavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    CredentialsUnavailable(String what, @Nullable Throwable cause) {
        super("the credentials supplier " + what, cause);
    }
}
