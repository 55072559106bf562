package io.github.amqpcontract.tools.schema;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomPropertyDefinition;
import com.github.victools.jsonschema.generator.MemberScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigPart;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.generator.TypeScope;
import java.lang.reflect.Type;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs victools' generator, which defines objects and shares or inlines their definitions. Its own idea of a class's
 * members and their types is replaced by the mapper's. Used once.
 */
final class ObjectDefinitions {
    /** Every member is offered, and those that the mapper does not write are then ignored. */
    private static final OptionPreset OPTIONS = new OptionPreset(
            Option.PUBLIC_NONSTATIC_FIELDS,
            Option.NONPUBLIC_NONSTATIC_FIELDS_WITH_GETTERS,
            Option.NONPUBLIC_NONSTATIC_FIELDS_WITHOUT_GETTERS,
            Option.GETTER_METHODS,
            Option.NONSTATIC_NONVOID_NONGETTER_METHODS,
            Option.FIELDS_DERIVED_FROM_ARGUMENTFREE_METHODS,
            Option.PLAIN_DEFINITION_KEYS,
            Option.ALLOF_CLEANUP_AT_THE_END);

    /** Stands for the payload, which need not be an object. */
    private interface Payload {}

    private final WrittenTypes mapping;
    private final Map<ResolvedType, JavaType> objects = new HashMap<>();

    ObjectDefinitions(WrittenTypes mapping) {
        this.mapping = mapping;
    }

    ObjectNode generate(JavaType payload) {
        var config = new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_7, OPTIONS);
        configure(config.forFields());
        configure(config.forMethods());
        config.forTypesInGeneral()
                .withCustomDefinitionProvider((type, context) -> type.getErasedType() == Payload.class
                        ? new CustomDefinition(values(context).of(TypeUse.of(payload)), true)
                        : null)
                .withPropertySorter(Comparator.comparingInt(this::position))
                .withTypeAttributeOverride(this::complete);
        return new SchemaGenerator(config.build()).generateSchema(Payload.class);
    }

    private <S extends MemberScope<?, ?>> void configure(SchemaGeneratorConfigPart<S> members) {
        members.withIgnoreCheck(scope -> member(scope).isEmpty())
                .withPropertyNameOverrideResolver(
                        scope -> member(scope).map(WrittenMember::name).orElse(null))
                .withRequiredCheck(
                        scope -> member(scope).filter(WrittenMember::required).isPresent())
                .withCustomDefinitionProvider((scope, context) -> new CustomPropertyDefinition(
                        values(context).of(member(scope).orElseThrow())));
    }

    private ValueSchemas values(SchemaGenerationContext context) {
        return ValueSchemas.inBody(mapping, type -> context.createDefinitionReference(resolve(type, context)));
    }

    private ResolvedType resolve(JavaType type, SchemaGenerationContext context) {
        Type[] arguments = type.getBindings().getTypeParameters().stream()
                .limit(type.getRawClass().getTypeParameters().length)
                .map(argument -> resolve(argument, context))
                .toArray(Type[]::new);
        ResolvedType resolved = context.getTypeContext().resolve(type.getRawClass(), arguments);
        objects.put(resolved, type);
        return resolved;
    }

    private List<WrittenMember> siblings(MemberScope<?, ?> scope) {
        JavaType owner = objects.get(scope.getDeclarationDetails().getSchemaTargetType());
        return owner == null ? List.of() : mapping.body(owner);
    }

    private Optional<WrittenMember> member(MemberScope<?, ?> scope) {
        return siblings(scope).stream()
                .filter(member ->
                        member.accessor().getMember().equals(scope.getRawMember()) && unwrapped(member) == null)
                .findFirst();
    }

    private int position(MemberScope<?, ?> scope) {
        return member(scope).map(siblings(scope)::indexOf).orElse(-1);
    }

    private void complete(ObjectNode schema, TypeScope scope, SchemaGenerationContext context) {
        JavaType type = objects.get(scope.getType());
        if (type == null) {
            return;
        }
        Class<?> raw = type.getRawClass();
        schema.put("title", raw.getSimpleName());
        JsonClassDescription description = raw.getAnnotation(JsonClassDescription.class);
        if (description != null) {
            schema.put("description", description.value());
        }
        for (WrittenMember member : mapping.body(type)) {
            JsonUnwrapped unwrapped = unwrapped(member);
            if (unwrapped != null) {
                JavaType inner = member.place().type();
                ObjectNode fields = context.createDefinition(
                        resolve(inner.isReferenceType() ? inner.getReferencedType() : inner, context));
                hoist(fields, name -> unwrapped.prefix() + name + unwrapped.suffix(), member.required(), schema);
            }
        }
        ConstraintKeywords.applyToWhole(
                raw,
                Stream.concat(mapping.body(type).stream(), mapping.headers(type).stream())
                        .map(WrittenMember::javaName)
                        .collect(Collectors.toSet()),
                schema);
    }

    private static void hoist(ObjectNode inner, UnaryOperator<String> rename, boolean required, ObjectNode outer) {
        for (var field : inner.path("properties").properties()) {
            outer.withObjectProperty("properties").set(rename.apply(field.getKey()), field.getValue());
        }
        if (required) {
            for (JsonNode name : inner.path("required")) {
                outer.withArrayProperty("required").add(rename.apply(name.asText()));
            }
        }
    }

    private static @Nullable JsonUnwrapped unwrapped(WrittenMember member) {
        JsonUnwrapped annotation = member.accessor().getAnnotation(JsonUnwrapped.class);
        return annotation != null && annotation.enabled() ? annotation : null;
    }
}
