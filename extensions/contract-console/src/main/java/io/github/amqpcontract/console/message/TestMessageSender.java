package io.github.amqpcontract.console.message;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Outgoing;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.client.TopologyMode;
import io.github.amqpcontract.dlq.letter.BodyOutline;
import io.github.amqpcontract.dlq.letter.BodyView;
import io.github.amqpcontract.dlq.letter.LetterJson;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends what was typed into the catalogue's form, exactly as a service's client would. Thread-safe. */
public final class TestMessageSender {
    /** The {@code app-id} of every test message, by which a handler or a log can tell it. */
    private static final String APP_ID = "amqp-contract-console";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int MAX_REPLY = 4_000;

    private final Connections connections;
    private final Contract contract;
    private final Masking masking;
    private final ChangeLog log;

    public TestMessageSender(Connections connections, Contract contract, Masking masking, ChangeLog log) {
        this.masking = masking;
        this.connections = connections;
        this.contract = contract;
        this.log = log;
    }

    public static <T> DraftCheck check(Route<T> route, MessageDraft draft) {
        return DraftCheck.of(
                draft,
                BodyForm.of(route.schema()),
                EditableMessage.decode(draft, route.schema())
                        .flatMap(payload -> route.message(payload).encode())
                        .map(message -> "It goes to " + destination(message) + "."));
    }

    public <T> DraftCheck publish(Route<T> route, MessageDraft draft, String caller) {
        return send(
                route,
                draft,
                caller,
                (client, message) -> client.publish(message)
                        .map(confirmed -> DraftCheck.fine(
                                "The broker confirmed it as " + confirmed.messageId()
                                        + ". If a handler fails on it, it is among the dead letters under that id.",
                                null)));
    }

    public <Q, R, E> DraftCheck call(Rpc<Q, R, E> rpc, MessageDraft draft, String caller) {
        return send(
                rpc.requests(),
                draft,
                caller,
                (client, request) -> client.callWith(rpc, request, TIMEOUT)
                        .match(
                                reply -> Result.ok(DraftCheck.fine(
                                        "The server replied.",
                                        new DraftCheck.RpcReply(text(rpc.reply(), reply), false))),
                                error -> unanswered(rpc, error),
                                Result::defect));
    }

    private interface Transmission<T> {
        Result<DraftCheck, ValidationError> send(Client client, Outgoing<T> message);
    }

    private <T> DraftCheck send(Route<T> route, MessageDraft draft, String caller, Transmission<T> transmission) {
        Result<DraftCheck, ValidationError> outcome = EditableMessage.decode(draft, route.schema())
                .map(payload -> route.message(payload).appId(APP_ID))
                .flatMap(message -> message.encode().flatMap(valid -> {
                    Result<DraftCheck, ValidationError> sent = transmit(message, transmission);
                    log.add(
                            caller,
                            "sent the test message " + message.messageId() + " as " + route
                                    + (sent.isOk() ? "" : ", which failed: " + FailureText.of(sent)));
                    return sent;
                }));
        return DraftCheck.orRefusal(draft, BodyForm.of(route.schema()), outcome);
    }

    private <T> Result<DraftCheck, ValidationError> transmit(Outgoing<T> message, Transmission<T> transmission) {
        Result<Client, ContractError> connected = Client.builder(contract)
                .connections(connections)
                .topology(TopologyMode.NONE)
                .publishes(message.route())
                .publishTimeout(TIMEOUT)
                .connect();
        if (!connected.isOk()) {
            return Result.defect(new IOException(FailureText.of(connected)));
        }
        try (Client client = connected.getOrThrow()) {
            return transmission.send(client, message);
        }
    }

    /** The body, and then each typed header on a line. */
    private <R> String text(Schema<R> schema, @Nullable Object reply) {
        return schema.validate(reply)
                .flatMap(valid -> schema.encode(valid, Limits.defaults()))
                .map(encoded -> masking.of(encoded, schema))
                .match(
                        encoded -> cut(BodyOutline.indented(BodyView.of(encoded).text())
                                + schema.headerNames().stream()
                                        .filter(encoded.headers()::containsKey)
                                        .map(name -> "\n" + name + ": "
                                                + LetterJson.text(
                                                        encoded.headers().get(name)))
                                        .collect(Collectors.joining())),
                        Object::toString,
                        FailureText::of);
    }

    private Result<DraftCheck, ValidationError> unanswered(Rpc<?, ?, ?> rpc, CallError<?> error) {
        if (error instanceof CallError.Declared<?> declared) {
            for (var coded : rpc.errors().entrySet()) {
                if (coded.getValue().type().isInstance(declared.error())) {
                    return Result.ok(DraftCheck.fine(
                            "The server answered with the error " + coded.getKey() + ".",
                            new DraftCheck.RpcReply(text(coded.getValue(), declared.error()), true)));
                }
            }
        }
        return Result.defect(new IOException(
                error instanceof CallError.Timeout<?>
                        ? "No reply came within " + TIMEOUT.toSeconds() + " s."
                        : cut(error.toString())));
    }

    private static String destination(Encoded message) {
        return message.exchange().isEmpty()
                ? "the queue " + message.routingKey()
                : message.exchange() + " with the key " + message.routingKey();
    }

    private static String cut(String text) {
        return text.length() <= MAX_REPLY ? text : text.substring(0, MAX_REPLY) + "…";
    }
}
