package io.github.amqpcontract.tools.types;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import io.github.amqpcontract.Schema;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Names and writes the types that some payloads need, as members of one class. */
public final class TypeWriter {
    /** A type of one of these names would hide a class that the source uses. */
    private static final List<String> USED = List.of(
            "Object",
            "String",
            "Record",
            "Enum",
            "Class",
            "Integer",
            "Long",
            "Boolean",
            "Double",
            "List",
            "Map",
            "Optional",
            "Instant",
            "Duration",
            "Contract",
            "Exchange",
            "Queue",
            "Binding",
            "Event",
            "Command",
            "Subscription",
            "Rpc",
            "Retry",
            "Schema",
            "Header",
            "Size",
            "Pattern",
            "Email",
            "Void");

    private final TypeClasses classes;
    private final Map<TypeDefinition, ClassName> names = new LinkedHashMap<>();
    private final Map<TypeDefinition, Set<ClassName>> unions = new HashMap<>();

    TypeWriter(ClassName holder, List<PayloadType> used, TypeClasses classes) {
        this.classes = classes;
        // Messages are named before what is inside them, and so get the plainest names.
        JavaNames scope = new JavaNames(
                Stream.concat(USED.stream(), Stream.of(holder.simpleName())).toList());
        Deque<TypeDefinition> next = used.stream()
                .flatMap(payload -> Stream.ofNullable(payload.definition()))
                .collect(Collectors.toCollection(ArrayDeque::new));
        while (!next.isEmpty()) {
            TypeDefinition type = classes.representative(next.remove());
            if (!names.containsKey(type)) {
                String wanted = type.naming.name();
                String owner = type.naming.owner();
                String owned = owner.substring(0, Math.min(owner.length(), 60)) + wanted;
                names.put(
                        type,
                        holder.nestedClass(
                                USED.contains(wanted)
                                        ? scope.claim(owner.isEmpty() ? wanted + "Payload" : owned)
                                        : scope.claim(wanted, owned, type.naming.second())));
                next.addAll(type.references());
            }
        }
        names.forEach((union, name) -> union.cases
                .values()
                .forEach(member -> unions.computeIfAbsent(
                                classes.representative(member), unused -> new LinkedHashSet<>())
                        .add(name)));
    }

    /** What stands between the angle brackets of a route. */
    public TypeName type(PayloadType payload) {
        return payload.definition() != null
                ? name(payload.definition())
                : TypeName.get(payload.schema().equals(PayloadTypes.TEXT) ? String.class : byte[].class);
    }

    /** A {@code Class} if that will do and may be used, and otherwise a {@code Schema}. */
    public CodeBlock argument(PayloadType payload, boolean asSchema) {
        if (payload.isPlainClass() && !asSchema) {
            return CodeBlock.of("$T.class", type(payload));
        }
        return CodeBlock.of(
                "$L$L$L",
                payload.definition() == null
                        ? payload.schema()
                        : CodeBlock.of("$T.of($T.class)", Schema.class, type(payload)),
                payload.lenient() ? ".lenient()" : "",
                payload.version() == 1 ? "" : ".version(" + payload.version() + ")");
    }

    public List<TypeSpec> types() {
        return names.keySet().stream().map(this::write).toList();
    }

    private ClassName name(TypeDefinition type) {
        return Objects.requireNonNull(names.get(classes.representative(type)));
    }

    private TypeSpec write(TypeDefinition type) {
        TypeSpec.Builder builder = switch (type.kind) {
            case RECORD, WRAPPER -> record(type);
            case ENUM -> enumeration(type);
            case UNION -> union(type);
        };
        String parameters = type.fields.stream()
                .flatMap(field -> field
                        .description()
                        .map(text -> "@param " + field.name() + " "
                                + JavaText.paragraph(text).replace("\n", "\n    ") + "\n")
                        .stream())
                .collect(Collectors.joining());
        String javadoc = type.description
                        .map(text -> JavaText.javadoc(text) + (parameters.isEmpty() ? "" : "\n"))
                        .orElse("")
                + parameters;
        if (!javadoc.isEmpty()) {
            builder.addJavadoc("$L", javadoc);
        }
        return builder.addModifiers(Modifier.PUBLIC)
                .addSuperinterfaces(unions.getOrDefault(type, Set.of()))
                .build();
    }

    private TypeSpec.Builder record(TypeDefinition type) {
        boolean wrapper = type.kind == TypeDefinition.Kind.WRAPPER;
        MethodSpec.Builder components = MethodSpec.constructorBuilder();
        for (RecordField field : type.fields) {
            ParameterSpec.Builder component = ParameterSpec.builder(bare(field.type()), field.name());
            if (wrapper) {
                component.addAnnotation(JsonValue.class);
            }
            component.addAnnotations(field.annotations());
            field.type()
                    .flattened()
                    .flatMap(part -> part.formats().stream())
                    .findFirst()
                    .ifPresent(component::addAnnotation);
            components.addParameter(
                    component.addAnnotations(field.type().constraints()).build());
        }
        TypeSpec.Builder builder = TypeSpec.recordBuilder(name(type))
                .addAnnotations(type.annotations)
                .recordConstructor(components.build());
        if (wrapper) {
            builder.addMethod(MethodSpec.compactConstructorBuilder()
                    .addAnnotation(AnnotationSpec.builder(JsonCreator.class)
                            .addMember("mode", "$T.DELEGATING", JsonCreator.Mode.class)
                            .build())
                    .addModifiers(Modifier.PUBLIC)
                    .build());
        }
        return builder;
    }

    /** Without its own constraints, but with those of its type arguments. */
    private TypeName bare(ValueType type) {
        TypeName raw = type.defined() == null ? Objects.requireNonNull(type.known()) : name(type.defined());
        return type.arguments().isEmpty()
                ? raw
                : ParameterizedTypeName.get(
                        (ClassName) raw,
                        type.arguments().stream()
                                .map(argument -> bare(argument).box().annotated(argument.constraints()))
                                .toArray(TypeName[]::new));
    }

    private TypeSpec.Builder enumeration(TypeDefinition type) {
        TypeSpec.Builder builder = TypeSpec.enumBuilder(name(type));
        JavaNames scope = new JavaNames(List.of());
        boolean text = type.constants.get(0).isTextual();
        // @JsonProperty can give a constant neither a number nor an empty name.
        boolean hasField = !text
                || type.constants.stream().anyMatch(value -> value.asText().isEmpty());
        for (JsonNode value : type.constants) {
            String constant = scope.claim(JavaNames.constant(value.asText().replaceFirst("^-(?=\\d)", "minus ")));
            TypeSpec.Builder body = hasField
                    ? TypeSpec.anonymousClassBuilder(text ? "$S" : "$L", value.asText())
                    : TypeSpec.anonymousClassBuilder("");
            if (!hasField && !constant.equals(value.asText())) {
                body.addAnnotation(AnnotationSpec.builder(JsonProperty.class)
                        .addMember("value", "$S", value.asText())
                        .build());
            }
            body.addAnnotations(type.constantAnnotations.getOrDefault(value, List.of()));
            builder.addEnumConstant(constant, body.build());
        }
        if (hasField) {
            Class<?> held = text ? String.class : int.class;
            builder.addField(held, "value", Modifier.PRIVATE, Modifier.FINAL)
                    .addMethod(MethodSpec.constructorBuilder()
                            .addParameter(held, "value")
                            .addStatement("this.value = value")
                            .build())
                    .addMethod(MethodSpec.methodBuilder("value")
                            .addAnnotation(JsonValue.class)
                            .addModifiers(Modifier.PUBLIC)
                            .returns(held)
                            .addStatement("return value")
                            .build());
        }
        return builder;
    }

    private TypeSpec.Builder union(TypeDefinition type) {
        TypeSpec.Builder builder = TypeSpec.interfaceBuilder(name(type))
                .addModifiers(Modifier.SEALED)
                .addAnnotations(type.annotations);
        boolean namedByClass = type.annotations.isEmpty()
                && type.cases.entrySet().stream()
                        .allMatch(member -> name(member.getValue()).simpleName().equals(member.getKey()));
        if (type.tagged && !namedByClass) {
            AnnotationSpec.Builder cases = AnnotationSpec.builder(JsonSubTypes.class);
            type.cases.forEach((tag, member) -> cases.addMember(
                    "value",
                    "$L",
                    AnnotationSpec.builder(JsonSubTypes.Type.class)
                            .addMember("value", "$T.class", name(member))
                            .addMember("name", "$S", tag)
                            .build()));
            builder.addAnnotation(cases.build());
        }
        type.cases.values().stream().map(this::name).distinct().forEach(builder::addPermittedSubclass);
        return builder;
    }
}
