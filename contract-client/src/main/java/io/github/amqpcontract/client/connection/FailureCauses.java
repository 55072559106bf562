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
import javax.net.ssl.SSLException;

/** Finds the broker's words, or the network's, inside amqp-client's exceptions. */
public final class FailureCauses {
    private FailureCauses() {}

    /**
     * The broker's reason, if it refused something on a channel and the connection is still of use. A refusal over an
     * expired token does not count: the connection is then replaced, so the failure is the connection's.
     */
    public static Optional<AMQP.Channel.Close> channelClose(Throwable failure) {
        return anyChannelClose(failure).filter(close -> !BrokerWording.isExpiredToken(close));
    }

    /** The broker's reason, if it closed the whole connection. */
    public static Optional<AMQP.Connection.Close> connectionClose(Throwable failure) {
        return reason(failure, AMQP.Connection.Close.class);
    }

    public static String describe(Throwable failure) {
        return Text.printable(find(failure, CredentialsUnavailable.class)
                .map(Throwable::getMessage)
                .or(() -> find(failure, LinkageError.class).map(FailureCauses::describeLinkage))
                .or(() -> anyChannelClose(failure).map(AMQP.Channel.Close::getReplyText))
                .or(() -> connectionClose(failure).map(AMQP.Connection.Close::getReplyText))
                .orElseGet(() -> describeRoot(failure)));
    }

    static boolean isExpiredToken(Throwable failure) {
        return anyChannelClose(failure).filter(BrokerWording::isExpiredToken).isPresent();
    }

    /** Whether connecting failed for a reason that waiting does not cure: a login, a certificate, a setting, a class. */
    static boolean isRefusal(Throwable failure) {
        if (find(failure, LinkageError.class).isPresent()) {
            return true;
        }
        if (find(failure, CredentialsUnavailable.class).isPresent()) {
            return false;
        }
        return failure instanceof AuthenticationFailureException
                || failure instanceof IllegalArgumentException
                || find(failure, CertificateException.class).isPresent()
                // A TLS alert. A handshake that the network broke has the socket's exception beneath it.
                || root(failure) instanceof SSLException
                || connectionClose(failure)
                        .filter(close ->
                                close.getReplyCode() == AMQP.NOT_ALLOWED || close.getReplyCode() == AMQP.ACCESS_REFUSED)
                        .isPresent();
    }

    private static String describeLinkage(LinkageError error) {
        return "a class is missing or has the wrong version (" + error + "). " + AmqpClientInternals.versionAdvice();
    }

    private static String describeRoot(Throwable failure) {
        Throwable root = root(failure);
        if (root instanceof EOFException) {
            return "the broker closed the socket";
        }
        String words = root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
        if (find(failure, CertificateException.class).isPresent()) {
            return "the broker's certificate was refused: " + words;
        }
        return root instanceof SSLException ? "TLS failed: " + words : words;
    }

    private static Optional<AMQP.Channel.Close> anyChannelClose(Throwable failure) {
        return reason(failure, AMQP.Channel.Close.class).filter(close -> close.getReplyCode() != AMQP.REPLY_SUCCESS);
    }

    private static <M> Optional<M> reason(Throwable failure, Class<M> method) {
        return chain(failure)
                .filter(ShutdownSignalException.class::isInstance)
                .map(signal -> (Object) ((ShutdownSignalException) signal).getReason())
                .filter(method::isInstance)
                .map(method::cast)
                .findFirst();
    }

    private static <T extends Throwable> Optional<T> find(Throwable failure, Class<T> type) {
        return chain(failure).filter(type::isInstance).map(type::cast).findFirst();
    }

    private static Throwable root(Throwable failure) {
        return chain(failure).reduce((outer, inner) -> inner).orElse(failure);
    }

    private static Stream<Throwable> chain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(16);
    }
}
