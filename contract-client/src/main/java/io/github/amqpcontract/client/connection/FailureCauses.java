package io.github.amqpcontract.client.connection;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.ShutdownSignalException;
import io.github.amqpcontract.wire.Text;
import java.io.EOFException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the broker's words, or the network's, inside amqp-client's exceptions. */
public final class FailureCauses {
    private FailureCauses() {}

    /** The broker's reason, if it closed the channel and not the connection. */
    public static Optional<AMQP.Channel.Close> channelClose(Throwable failure) {
        return reason(failure, AMQP.Channel.Close.class).filter(close -> close.getReplyCode() != AMQP.REPLY_SUCCESS);
    }

    public static String describe(Throwable failure) {
        return Text.printable(channelClose(failure)
                .map(AMQP.Channel.Close::getReplyText)
                .or(() -> reason(failure, AMQP.Connection.Close.class).map(AMQP.Connection.Close::getReplyText))
                .orElseGet(() -> {
                    Throwable root =
                            chain(failure).reduce((outer, inner) -> inner).orElse(failure);
                    if (root instanceof EOFException) {
                        return "the broker closed the socket";
                    }
                    return (isCertificate(failure) ? "the broker's certificate was refused: " : "")
                            + (root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage());
                }));
    }

    /** Whether connecting failed for a reason that waiting does not cure: a login, a certificate, a setting. */
    static boolean isRefusal(Throwable failure) {
        return failure instanceof AuthenticationFailureException
                || failure instanceof IllegalArgumentException
                || isCertificate(failure)
                || reason(failure, AMQP.Connection.Close.class)
                        .filter(close ->
                                close.getReplyCode() == AMQP.NOT_ALLOWED || close.getReplyCode() == AMQP.ACCESS_REFUSED)
                        .isPresent();
    }

    private static boolean isCertificate(Throwable failure) {
        return chain(failure).anyMatch(CertificateException.class::isInstance);
    }

    private static <M> Optional<M> reason(Throwable failure, Class<M> method) {
        return chain(failure)
                .filter(ShutdownSignalException.class::isInstance)
                .map(signal -> (Object) ((ShutdownSignalException) signal).getReason())
                .filter(method::isInstance)
                .map(method::cast)
                .findFirst();
    }

    private static Stream<Throwable> chain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(16);
    }
}
