package io.github.amqpcontract.client;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.connection.ConnectionOpener;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.PlainChannel;
import io.github.amqpcontract.client.connection.ReconnectingConnection;
import java.util.List;

/**
 * Two connections that a process's clients and workers can share: one for publishing and one for consuming, kept apart
 * so that a broker which blocks publishers still gets its acks. Each opens with its first user and closes with its last,
 * so there is nothing to close here. Thread-safe.
 */
public final class Connections {
    record Pair(ReconnectingConnection publishing, ReconnectingConnection consuming) {}

    static {
        PlainChannel.install(Connections::openChannel);
    }

    final Result<Pair, String> pair;
    final List<Problem> problems;

    private final Result<ConnectionOpener, String> opener;

    Connections(ConnectionOptions<?> options) {
        this.opener = options.opener();
        this.pair = opener.map(settings -> new Pair(
                new ReconnectingConnection(settings, "publishing"), new ReconnectingConnection(settings, "consuming")));
        this.problems = options.problems.list();
    }

    public static Builder builder() {
        return new Builder();
    }

    private Result<PlainChannel, ContractError> openChannel(boolean alone) {
        if (!problems.isEmpty()) {
            return Result.err(ContractError.of(problems));
        }
        return opener.match(
                settings -> PlainChannel.open(
                        alone
                                ? new ReconnectingConnection(settings, "probing")
                                : pair.getOrThrow().consuming(),
                        Deadline.in(settings.connectTimeout())),
                badUri -> Result.defect(new IllegalArgumentException(badUri)),
                Result::defect);
    }

    /** Builds {@link Connections}. */
    public static final class Builder extends ConnectionOptions<Builder> {
        private Builder() {}

        /** Opens nothing yet. A bad option fails the first client or worker that uses the result. */
        public Connections build() {
            return new Connections(this);
        }
    }
}
