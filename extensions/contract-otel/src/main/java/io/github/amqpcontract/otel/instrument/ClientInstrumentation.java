package io.github.amqpcontract.otel.instrument;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.CallFailure;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.PublishFailure;
import io.github.amqpcontract.client.Sending;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Traces and measures a client's publishes, each until its confirm, and its calls, each until its reply. */
public final class ClientInstrumentation {
    private static final Set<PublishFailure.Reason> BROKERS_ANSWERS =
            Set.of(PublishFailure.Reason.UNROUTABLE, PublishFailure.Reason.NACKED, PublishFailure.Reason.REFUSED);

    private final Tracer tracer;
    private final TracePropagation propagation;
    private final DoubleHistogram duration;
    private final LongCounter sent;
    private final LongCounter returned;

    public ClientInstrumentation(Tracer tracer, Meter meter, TracePropagation propagation) {
        this.tracer = tracer;
        this.propagation = propagation;
        this.duration = SemanticConventions.seconds(
                meter,
                "messaging.client.operation.duration",
                "Time from a publish to its confirm, or a call to its reply.");
        this.sent =
                SemanticConventions.messages(meter, "messaging.client.sent.messages", "Messages and requests sent.");
        this.returned = SemanticConventions.messages(
                meter, "amqp_contract.returned.messages", "Messages that the broker returned for want of a queue.");
    }

    public CompletableFuture<Result<Confirmed, ValidationError>> publish(
            Sending message, Function<Sending, CompletableFuture<Result<Confirmed, ValidationError>>> next) {
        Send send = new Send("publish", message);
        return send.through(next).whenComplete((result, unused) -> {
            if (result instanceof Result.Ok<Confirmed, ValidationError> ok) {
                send.span.setAllAttributes(SemanticConventions.message(
                        ok.value().exchange(), ok.value().routingKey(), ""));
                send.end(null, true);
            } else if (result instanceof Result.Err<Confirmed, ValidationError> invalid) {
                send.end(OperationFailure.of(invalid.error()), false);
            } else if (result instanceof Result.Defect<Confirmed, ValidationError> defect) {
                send.broke(defect.cause());
            }
        });
    }

    public CompletableFuture<Result<Object, CallError<Object>>> call(
            Sending request, Function<Sending, CompletableFuture<Result<Object, CallError<Object>>>> next) {
        Send send = new Send("call", request);
        return send.through(next).whenComplete((result, unused) -> {
            if (result instanceof Result.Err<Object, CallError<Object>> failed) {
                endCall(send, failed.error());
            } else if (result instanceof Result.Defect<Object, CallError<Object>> defect) {
                send.broke(defect.cause());
            } else {
                send.end(null, true);
            }
        });
    }

    private static void endCall(Send send, CallError<Object> error) {
        if (error instanceof CallError.Declared<Object> declared) {
            send.span.setAttribute(
                    SemanticConventions.DECLARED_ERROR,
                    declared.error().getClass().getSimpleName());
            send.end(null, true);
        } else if (error instanceof CallError.Invalid<Object> invalid) {
            send.end(OperationFailure.of(invalid.error()), false);
        } else if (error instanceof CallError.Timeout<Object> late) {
            send.end(
                    new OperationFailure(
                            "TIMEOUT", "no reply came in " + late.timeout().toMillis() + " ms", null),
                    true);
        } else {
            send.end(new OperationFailure("CLOSED", "the client was closed first", null), true);
        }
    }

    /** One publish or call, from its span's start to its end. */
    private final class Send {
        private final long started = System.nanoTime();
        private final Attributes bounded;
        private final Span span;
        private final Context context;
        private final Sending outgoing;

        Send(String operation, Sending message) {
            // An encoded message's key has its placeholders filled already, so only its exchange can name it.
            boolean typed = message.route().isPresent();
            boolean unfilled = typed && message.routingKey().contains("{");
            String template =
                    SemanticConventions.destination(message.exchange(), typed ? message.routingKey() : "", "");
            AttributesBuilder attributes =
                    SemanticConventions.operation(operation, "send").put(SemanticConventions.TEMPLATE, template);
            bounded = (typed && !unfilled ? attributes.put(SemanticConventions.DESTINATION, template) : attributes)
                    .build();

            SpanBuilder builder = tracer.spanBuilder(operation + " " + template)
                    .setAllAttributes(bounded)
                    .setAllAttributes(SemanticConventions.server(message.broker()))
                    .setAllAttributes(
                            SemanticConventions.message(message.exchange(), unfilled ? "" : message.routingKey(), ""))
                    .setAttribute(SemanticConventions.MESSAGE_ID, message.messageId());
            Context created = propagation.read(message.headers());
            boolean hasContext = TracePropagation.spanOf(created).isValid();
            Context parent = hasContext ? continuing(created, builder) : Context.current();
            span = builder.setSpanKind(hasContext ? SpanKind.CLIENT : SpanKind.PRODUCER)
                    .setParent(parent)
                    .startSpan();
            context = parent.with(span);
            outgoing = hasContext ? message : stamped(message, context);
        }

        <R> R through(Function<Sending, R> next) {
            try (Scope unused = context.makeCurrent()) {
                return next.apply(outgoing);
            }
        }

        void broke(Throwable cause) {
            if (cause instanceof PublishFailure failure) {
                if (failure.reason() == PublishFailure.Reason.UNROUTABLE) {
                    returned.add(1, bounded, context);
                }
                end(OperationFailure.of(cause), failure.maybeDelivered() || BROKERS_ANSWERS.contains(failure.reason()));
            } else {
                end(OperationFailure.of(cause), cause instanceof CallFailure);
            }
        }

        void end(@Nullable OperationFailure failure, boolean wasSent) {
            Attributes attributes = failure == null ? bounded : failure.addedTo(bounded);
            duration.record(SemanticConventions.secondsSince(started), attributes, context);
            if (wasSent) {
                sent.add(1, attributes, context);
            }
            if (failure != null) {
                failure.mark(span);
            }
            span.end();
        }
    }

    /** The parent for a message that has a context already. A handler that passes one on is in that trace, and nearer. */
    private static Context continuing(Context created, SpanBuilder span) {
        SpanContext origin = TracePropagation.spanOf(created);
        SpanContext current = Span.current().getSpanContext();
        span.addLink(origin);
        if (current.getTraceId().equals(origin.getTraceId())) {
            return Context.current();
        }
        span.addLink(current);
        return created;
    }

    /** A header that is a component of the payload is the user's to set. */
    private Sending stamped(Sending message, Context context) {
        Sending stamped = message;
        for (Map.Entry<String, String> header : propagation.headers(context).entrySet()) {
            if (message.route()
                    .filter(route -> route.schema().headerNames().contains(header.getKey()))
                    .isEmpty()) {
                stamped = stamped.withHeader(header.getKey(), header.getValue());
            }
        }
        return stamped;
    }
}
