package io.github.amqpcontract.tools.generate;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import io.github.amqpcontract.Binding;
import io.github.amqpcontract.Command;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.ExternalCommand;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.tools.generate.RoutePlan.Subscriber;
import io.github.amqpcontract.tools.generate.RoutePlan.Wording;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.topology.ArgumentTables;
import io.github.amqpcontract.tools.topology.BindingEntry;
import io.github.amqpcontract.tools.types.JavaNames;
import io.github.amqpcontract.tools.types.JavaText;
import io.github.amqpcontract.tools.types.PayloadType;
import io.github.amqpcontract.tools.types.PayloadTypes;
import io.github.amqpcontract.tools.types.TypeWriter;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Writes a plan as one class: a field for each part, and then the types. Used once. */
final class ContractWriter {
    private static final String CONTRACT = "CONTRACT";

    private final ContractPlan plan;
    private final ClassName name;
    private final TypeWriter types;
    private final JavaNames names = new JavaNames(List.of(CONTRACT));
    private final Map<String, String> exchanges = new HashMap<>();
    private final Map<String, String> queues = new HashMap<>();
    private final List<FieldSpec> fields = new ArrayList<>();

    ContractWriter(ContractPlan plan, ClassName name, PayloadTypes payloads) {
        this.plan = plan;
        this.name = name;
        this.types = payloads.writer(
                name,
                plan.routes.stream()
                        .flatMap(route -> Stream.of(Optional.of(route.payload), route.reply, route.errors))
                        .flatMap(Optional::stream)
                        .toList());
    }

    String source(DocumentNode document) {
        // Handlers are named after their fields, so those are named first.
        Map<RoutePlan, String> own = new HashMap<>();
        List<RoutePlan> handled = plan.routes.stream()
                .filter(route -> route.kind != RoutePlan.Kind.EVENT)
                .toList();
        handled.forEach(route -> own.put(route, claim(route.wording.name(), "_" + route.kind)));
        List<String> subscriptions = plan.routes.stream()
                .flatMap(route -> route.subscribers.stream())
                .map(subscriber -> claim(subscriber.wording().name(), "_" + JavaNames.constant(subscriber.pattern())))
                .toList();
        plan.routes.stream()
                .filter(route -> route.kind == RoutePlan.Kind.EVENT)
                .forEach(route -> own.put(route, claim(route.wording.name(), "_EVENT")));

        plan.requireRoomFor(plan.exchanges.size()
                + plan.queues.size()
                + plan.bindings.size()
                + plan.routes.size()
                + subscriptions.size());
        plan.exchanges.keySet().forEach(this::exchange);
        plan.queues.values().forEach(this::queue);
        plan.bindings.forEach(this::binding);
        Iterator<String> next = subscriptions.iterator();
        for (RoutePlan route : plan.routes) {
            String field = Objects.requireNonNull(own.get(route));
            route(field, route);
            route.subscribers.forEach(subscriber -> subscription(next.next(), field, route, subscriber));
        }
        CallChain contract = new CallChain("$T.of($T.class)", Contract.class, name);
        contract.addIf(plan.typeScript, "compatibleWithTypeScript()");
        contract.addIf(plan.springAmqp, "compatibleWithSpringAmqp()");
        field(ClassName.get(Contract.class), CONTRACT, contract);

        TypeSpec holder = TypeSpec.classBuilder(name)
                .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
                .addJavadoc("$L", JavaText.javadoc(introduction(document.at("info"))))
                .addFields(fields)
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PRIVATE)
                        .build())
                .addTypes(types.types())
                .build();
        return JavaText.ascii(JavaFile.builder(name.packageName(), holder)
                .skipJavaLangImports(true)
                .indent("    ")
                .build()
                .toString());
    }

    private static String introduction(DocumentNode info) {
        return "Generated from the AsyncAPI document"
                + info.child("title").prose().map(title -> " \"" + title + "\"").orElse("")
                + info.child("version")
                        .text()
                        .map(version -> ", version " + version)
                        .orElse("")
                + "."
                + info.child("description")
                        .prose()
                        .map(description -> "\n\n" + description)
                        .orElse("");
    }

    private String claim(String text, String suffix) {
        String wanted = text.matches("[A-Z][A-Z\\d_]{0,99}") ? text : JavaNames.constant(text);
        return names.claim(wanted, wanted + suffix);
    }

    /** The exchange's field, which is declared now if it is not yet. */
    @CanIgnoreReturnValue
    private String exchange(String exchange) {
        return exchange(exchange, new HashSet<>());
    }

    private String exchange(String exchange, Set<String> open) {
        String field = exchanges.get(exchange);
        if (field == null) {
            open.add(exchange);
            CallChain code = DeclarationCode.exchange(
                    plan.exchange(exchange),
                    alternate -> Optional.of(alternate)
                            .filter(known ->
                                    plan.exchanges.containsKey(known) && !open.contains(known) && open.size() < 10)
                            .map(known -> exchange(known, open)));
            field = claim(exchange, "_EXCHANGE");
            exchanges.put(exchange, field);
            field(ClassName.get(Exchange.class), field, code);
        }
        return field;
    }

    private void queue(Queue queue) {
        CallChain code = DeclarationCode.queue(queue, this::exchange);
        Queue old = plan.replaced.get(queue.name());
        if (old != null) {
            String oldField = claim(old.name(), "_QUEUE");
            field(ClassName.get(Queue.class), oldField, DeclarationCode.queue(old, this::exchange));
            code.add("replaces($N)", oldField);
        }
        String field = claim(queue.name(), "_QUEUE");
        queues.put(queue.name(), field);
        field(ClassName.get(Queue.class), field, code);
    }

    private String queueField(String queue) {
        return Objects.requireNonNull(queues.get(plan.queue(queue).name()));
    }

    private void binding(BindingEntry binding) {
        boolean toQueue = binding.destinationType().equals("queue");
        String to = toQueue ? queueField(binding.destination()) : exchange(binding.destination());
        CallChain code = new CallChain(
                "$T.$L($N, $N, $S)",
                Binding.class,
                toQueue ? "of" : "between",
                exchange(binding.exchange()),
                to,
                binding.key());
        binding.arguments()
                .forEach((argument, value) ->
                        code.add("argument($S, $L)", argument, DeclarationCode.literal(ArgumentTables.value(value))));
        field(ClassName.get(Binding.class), names.claim(to + "_BINDING"), code);
    }

    private void route(String field, RoutePlan route) {
        CodeBlock payload = types.argument(route.payload, false);
        CallChain code = switch (route.kind) {
            case EVENT -> new CallChain("$T.of($N, $S, $L)", Event.class, exchange(route.exchange), route.key, payload);
            case EXTERNAL_COMMAND ->
                new CallChain("$T.external($N, $S, $L)", Command.class, exchange(route.exchange), route.key, payload);
            case COMMAND ->
                route.exchange.isEmpty()
                        ? new CallChain("$T.of($N, $L)", Command.class, queueField(route.queue), payload)
                        : new CallChain(
                                "$T.of($N, $S, $N, $L)",
                                Command.class,
                                exchange(route.exchange),
                                route.key,
                                queueField(route.queue),
                                payload);
            case RPC -> rpc(route);
        };
        route.via.ifPresent(bridge -> code.add("via($N)", exchange(bridge)));
        route.longestDelay.ifPresent(longest -> code.add("delayable($L)", DeclarationCode.duration(longest)));
        route.partitionKey.ifPresent(component -> code.add("partitionedBy($S)", component));
        if (route.kind == RoutePlan.Kind.EVENT) {
            code.addIf(route.hasExternalConsumers(), "externalConsumers()");
            code.addIf(route.allowsUnrouted, "allowUnrouted()");
        }
        describe(route.wording, code);
        TypeName carried = types.type(route.payload);
        field(
                switch (route.kind) {
                    case EVENT -> generic(Event.class, carried);
                    case COMMAND -> generic(Command.class, carried);
                    case EXTERNAL_COMMAND -> generic(ExternalCommand.class, carried);
                    case RPC ->
                        generic(
                                Rpc.class,
                                carried,
                                types.type(route.reply.orElseThrow()),
                                route.errors.map(types::type).orElse(ClassName.get(Void.class)));
                },
                field,
                code);
    }

    private CallChain rpc(RoutePlan route) {
        List<PayloadType> both = List.of(route.payload, route.reply.orElseThrow());
        boolean asSchemas = !Stream.concat(both.stream(), route.errors.stream()).allMatch(PayloadType::isPlainClass);
        return new CallChain(
                "$T.of($N, $L)",
                Rpc.class,
                queueField(route.queue),
                Stream.concat(
                                both.stream().map(type -> types.argument(type, asSchemas)),
                                route.errors.stream().map(type -> types.argument(type, type.version() != 1)))
                        .collect(CodeBlock.joining(", ")));
    }

    private void subscription(String field, String event, RoutePlan route, Subscriber subscriber) {
        Exchange exchange = plan.exchange(route.exchange);
        boolean whole = subscriber.pattern().equals(route.pattern())
                || !(ExchangeTypes.routesByKey(exchange) || ExchangeTypes.isPlugin(exchange));
        CallChain code = whole
                ? new CallChain("$N.consumedBy($N)", event, queueField(subscriber.queue()))
                : new CallChain("$N.consumedBy($N, $S)", event, queueField(subscriber.queue()), subscriber.pattern());
        if (!subscriber.match().isEmpty()) {
            Map<String, Object> headers = new TreeMap<>();
            subscriber.match().forEach((header, value) -> headers.put(header, ArgumentTables.value(value)));
            code.add(
                    String.valueOf(headers.remove("x-match")).startsWith("any") ? "matchAny($L)" : "matchAll($L)",
                    DeclarationCode.literal(headers));
        }
        subscriber.via().ifPresent(bridge -> code.add("via($N)", exchange(bridge)));
        describe(subscriber.wording(), code);
        field(generic(Subscription.class, types.type(route.payload)), field, code);
    }

    private static void describe(Wording wording, CallChain code) {
        wording.summary().ifPresent(text -> code.add("summary($S)", text));
        wording.description().ifPresent(text -> code.add("description($S)", text));
    }

    private static TypeName generic(Class<?> type, TypeName... arguments) {
        return ParameterizedTypeName.get(ClassName.get(type), arguments);
    }

    private void field(TypeName type, String field, CallChain code) {
        fields.add(FieldSpec.builder(type, field, Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
                .initializer(code.laidOut())
                .build());
    }
}
