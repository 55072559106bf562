package io.github.amqpcontract.otel.instrument;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Confirmed;
import io.github.amqpcontract.client.Sending;
import io.github.amqpcontract.worker.telemetry.OperationOutcome;
import io.github.amqpcontract.worker.telemetry.SensitiveKeys;
import io.github.amqpcontract.worker.telemetry.TraceHeaders;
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
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Traces and measures a client's publishes, each until its confirm, and its calls, each until its reply. */
public final class ClientInstrumentation {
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
            if (result instanceof Result.Ok<Confirmed, ValidationError> ok && !SensitiveKeys.isHidden(message)) {
                send.span.setAllAttributes(SemanticConventions.message(
                        ok.value().exchange(), ok.value().routingKey(), ""));
            }
            send.end(OperationOutcome.ofPublish(result));
        });
    }

    public CompletableFuture<Result<Object, CallError<Object>>> call(
            Sending request, Function<Sending, CompletableFuture<Result<Object, CallError<Object>>>> next) {
        Send send = new Send("call", request);
        return send.through(next).whenComplete((result, unused) -> {
            if (result instanceof Result.Err<Object, CallError<Object>> failed
                    && failed.error() instanceof CallError.Declared<Object> declared) {
                send.span.setAttribute(
                        SemanticConventions.DECLARED_ERROR,
                        declared.error().getClass().getSimpleName());
            }
            send.end(OperationOutcome.ofCall(result));
        });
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

            String key = unfilled || SensitiveKeys.isHidden(message) ? "" : message.routingKey();
            SpanBuilder builder = tracer.spanBuilder(operation + " " + template)
                    .setAllAttributes(bounded)
                    .setAllAttributes(SemanticConventions.server(message.broker()))
                    .setAllAttributes(SemanticConventions.message(message.exchange(), key, ""))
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

        void end(OperationOutcome outcome) {
            Attributes attributes = SemanticConventions.ended(bounded, outcome);
            duration.record(SemanticConventions.secondsSince(started), attributes, context);
            if (outcome.sent()) {
                sent.add(1, attributes, context);
            }
            if (outcome.name().equals("unroutable")) {
                returned.add(1, bounded, context);
            }
            SemanticConventions.markIfFailed(span, outcome);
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

    private Sending stamped(Sending message, Context context) {
        Sending stamped = message;
        for (Map.Entry<String, String> header : propagation.headers(context).entrySet()) {
            stamped = TraceHeaders.stamped(stamped, header.getKey(), header.getValue());
        }
        return stamped;
    }
}
