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
import java.io.IOException;
import java.time.Duration;

/** Sends what was typed into the catalogue's form, exactly as a service's client would. Thread-safe. */
public final class TestMessageSender {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int MAX_REPLY = 4_000;

    private final Connections connections;
    private final Contract contract;
    private final ChangeLog log;

    public TestMessageSender(Connections connections, Contract contract, ChangeLog log) {
        this.connections = connections;
        this.contract = contract;
        this.log = log;
    }

    public static <T> DraftCheck check(Route<T> route, MessageDraft draft) {
        return DraftCheck.of(
                draft.decode(route.schema())
                        .flatMap(payload -> route.message(payload).encode()),
                message -> "It goes to " + destination(message) + ".");
    }

    public <T> DraftCheck publish(Route<T> route, MessageDraft draft, String caller) {
        return send(
                route,
                draft,
                caller,
                (client, message) -> client.publish(message)
                        .map(confirmed -> "The broker confirmed it as " + confirmed.messageId() + "."));
    }

    public <Q, R, E> DraftCheck call(Rpc<Q, R, E> rpc, MessageDraft draft, String caller) {
        return send(
                rpc.requests(),
                draft,
                caller,
                (client, request) -> client.callWith(rpc, request, TIMEOUT)
                        .match(
                                reply -> Result.ok("The reply is " + cut(replyText(rpc.reply(), reply))),
                                TestMessageSender::unanswered,
                                Result::defect));
    }

    private interface Transmission<T> {
        Result<String, ValidationError> send(Client client, Outgoing<T> message);
    }

    private <T> DraftCheck send(Route<T> route, MessageDraft draft, String caller, Transmission<T> transmission) {
        Result<String, ValidationError> outcome = draft.decode(route.schema())
                .map(route::message)
                .flatMap(message -> message.encode().flatMap(encoded -> {
                    Result<String, ValidationError> sent = transmit(message, transmission);
                    log.add(
                            caller,
                            "sent the test message " + message.messageId() + " to " + destination(encoded)
                                    + (sent.isOk() ? "" : ", which failed: " + FailureText.of(sent)));
                    return sent;
                }));
        return DraftCheck.of(outcome, note -> note);
    }

    private <T> Result<String, ValidationError> transmit(Outgoing<T> message, Transmission<T> transmission) {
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

    private static <R> String replyText(Schema<R> schema, R reply) {
        return schema.encode(reply, Limits.defaults())
                .match(encoded -> ReadableBody.of(encoded).text(), Object::toString, FailureText::of);
    }

    private static Result<String, ValidationError> unanswered(CallError<?> error) {
        if (error instanceof CallError.Declared<?> declared) {
            return Result.ok("The reply is the error " + cut(String.valueOf(declared.error())));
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
