package io.github.amqpcontract.client.topology;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.ServiceOptions;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.OpenConnection;
import java.io.IOException;
import java.util.List;

/** The dead-letter tool's check of its permissions. It is a builder only so as to reach the shared connections. */
public final class DeadLetterPermissions extends ServiceOptions<DeadLetterPermissions> {
    private DeadLetterPermissions() {
        super(Contract.of());
    }

    /** Takes no message from the queue. A Defect names each permission that is missing. */
    public static Result<Void, ContractError> check(Connections connections, String queue, boolean replays) {
        Permission read = Permission.read(queue, "fetch its dead letters");
        List<Permission> needed = replays
                ? List.of(read, Permission.write("", "replay dead letters, or put them back in their queue"))
                : List.of(read);
        return new DeadLetterPermissions()
                .connections(connections)
                .checked(topology -> List.of())
                .flatMap(setup -> check(setup, needed));
    }

    private static Result<Void, ContractError> check(ServiceSetup setup, List<Permission> needed) {
        // A connection tells its users apart by identity, and every empty lambda is the same object.
        Runnable user = new Runnable() {
            @Override
            public void run() {}
        };
        try {
            OpenConnection connection = setup.publishing().acquire(user, Deadline.in(setup.connectTimeout()));
            List<String> missing = PermissionCheck.missing(needed, connection, connection, setup.connectTimeout());
            return missing.isEmpty() ? Result.ok() : Result.defect(new IOException(String.join("\n", missing)));
        } catch (IOException failure) {
            return Result.defect(failure);
        } finally {
            setup.publishing().release(user);
        }
    }
}
