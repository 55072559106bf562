package io.github.amqpcontract.client;

import io.github.amqpcontract.ValidationError;
import java.time.Duration;

/**
 * The expected ways for an RPC call to fail.
 *
 * @param <E> the RPC's declared errors
 */
public sealed interface CallError<E> {
    /** The server answered with one of the declared errors. */
    record Declared<E>(E error) implements CallError<E> {}

    /** The request broke its schema and was not sent. */
    record Invalid<E>(ValidationError error) implements CallError<E> {}

    /** No reply came in time. The server may have handled the request, or may yet. */
    record Timeout<E>(Duration timeout) implements CallError<E> {}

    /** The client was closed first. The server may have handled the request, or may yet. */
    record Cancelled<E>() implements CallError<E> {}
}
