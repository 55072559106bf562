package io.github.amqpcontract.client;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.ReconnectingConnection;
import java.time.Duration;
import java.util.List;

/**
 * Two connections that a process's clients and workers can share: one for publishing and one for consuming, kept apart
 * so that a broker which blocks publishers still gets its acks. Each opens with its first user and closes with its last,
 * so there is nothing to close here. Thread-safe.
 */
public final class Connections {
    record Pair(ReconnectingConnection publishing, ReconnectingConnection consuming) {}

    final Result<Pair, String> pair;
    final List<Problem> problems;

    private final Duration connectTimeout;

    Connections(ConnectionOptions<?> options) {
        this.connectTimeout = options.connectTimeout;
        this.pair = options.opener()
                .map(opener -> new Pair(
                        new ReconnectingConnection(opener, "publishing"),
                        new ReconnectingConnection(opener, "consuming")));
        this.problems = options.problems.list();
    }

    public static Builder builder() {
        return new Builder();
    }

    /**
     * Opens a channel on the consuming connection; the caller closes it. An Err lists the mistakes in the options; a
     * Defect means a bad URI, or a broker that cannot be reached or refuses.
     */
    @CheckReturnValue
    public Result<PlainChannel, ContractError> openChannel() {
        if (!problems.isEmpty()) {
            return Result.err(ContractError.of(problems));
        }
        return pair.match(
                both -> PlainChannel.open(both.consuming(), Deadline.in(connectTimeout)),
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
