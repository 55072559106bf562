package io.github.amqpcontract.tools.types;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import com.palantir.javapoet.AnnotationSpec;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the cases of a union are told apart.
 *
 * @param typeInfo absent for the library's own way, which is the field {@code type}
 * @param tagField the field that names the case, if one does
 */
record UnionLayout(List<Member> members, Optional<AnnotationSpec> typeInfo, Optional<String> tagField, boolean tagged) {
    /**
     * One alternative.
     *
     * @param schemas all that its record is made of
     */
    record Member(String tag, Optional<String> name, List<DocumentNode> schemas, List<DocumentNode> headers) {
        Member tagged(String given) {
            return new Member(given, name, schemas, headers);
        }
    }

    /** Each member comes with the tag that it has if the discriminator's property does not say. */
    static Optional<UnionLayout> of(List<Member> members, Optional<String> discriminator) {
        List<ResolvedSchema> schemas = members.stream()
                .map(member -> new ResolvedSchema(member.schemas))
                .toList();
        if (schemas.stream().anyMatch(schema -> !schema.openChoices().isEmpty())) {
            return Optional.empty();
        }
        Optional<UnionLayout> wrapped = wrapped(members, schemas);
        if (wrapped.isPresent()
                || schemas.stream().anyMatch(schema -> !schema.types().equals(List.of("object")))) {
            return wrapped;
        }
        List<Map<String, List<DocumentNode>>> properties =
                schemas.stream().map(ResolvedSchema::properties).toList();
        List<String> candidates = discriminator
                .map(List::of)
                .orElseGet(() -> properties.get(0).keySet().stream()
                        .sorted(Comparator.comparing(name -> !name.equals("type")))
                        .toList());
        for (String field : candidates) {
            List<Member> tagged = new ArrayList<>();
            for (int i = 0; i < members.size(); i++) {
                Member member = members.get(i);
                constant(properties.get(i).get(field))
                        .or(() -> discriminator.map(unused -> member.tag))
                        .ifPresent(tag -> tagged.add(member.tagged(tag)));
            }
            if (tagged.stream()
                            .map(Member::tag)
                            .filter(tag -> !tag.isEmpty())
                            .distinct()
                            .count()
                    == members.size()) {
                Optional<AnnotationSpec> typeInfo = Optional.of(typeInfo("NAME")
                                .addMember("property", "$S", field)
                                .build())
                        .filter(unused -> !field.equals("type"));
                return Optional.of(new UnionLayout(tagged, typeInfo, Optional.of(field), true));
            }
        }
        return discriminator.isPresent() ? Optional.empty() : deduced(members, schemas, properties);
    }

    private static Optional<String> constant(@Nullable List<DocumentNode> property) {
        List<JsonNode> values = property == null ? List.of() : new ResolvedSchema(property).values();
        return values.size() == 1 ? Optional.ofNullable(values.get(0).textValue()) : Optional.empty();
    }

    /** The export's forms for {@code {"card": {...}}} and {@code ["card", {...}]}. */
    private static Optional<UnionLayout> wrapped(List<Member> members, List<ResolvedSchema> schemas) {
        for (boolean inArray : List.of(false, true)) {
            List<Member> inner = new ArrayList<>();
            for (ResolvedSchema schema : schemas) {
                String tag = schema.text(JsonSchemas.CASE);
                DocumentNode content = inArray
                        ? schema.place().at("items").child("1")
                        : schema.place().at("properties").child(tag);
                if (!tag.isEmpty()
                        && schema.first("title").isEmpty()
                        && content.exists()
                        && new ResolvedSchema(content).types().equals(List.of("object"))) {
                    inner.add(new Member(
                            tag,
                            new ResolvedSchema(content).name(),
                            List.of(content),
                            members.get(inner.size()).headers));
                }
            }
            if (inner.size() == members.size()) {
                AnnotationSpec typeInfo = typeInfo("NAME")
                        .addMember(
                                "include", "$T.$L", JsonTypeInfo.As.class, inArray ? "WRAPPER_ARRAY" : "WRAPPER_OBJECT")
                        .build();
                return Optional.of(new UnionLayout(inner, Optional.of(typeInfo), Optional.empty(), true));
            }
        }
        return Optional.empty();
    }

    /** With no tag, each case needs a required field that no other has. */
    private static Optional<UnionLayout> deduced(
            List<Member> members, List<ResolvedSchema> schemas, List<Map<String, List<DocumentNode>>> properties) {
        Map<String, Long> owners = properties.stream()
                .flatMap(each -> each.keySet().stream())
                .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        if (!schemas.stream()
                .allMatch(schema -> schema.required().stream().anyMatch(name -> owners.getOrDefault(name, 0L) == 1))) {
            return Optional.empty();
        }
        List<Member> numbered = IntStream.range(0, members.size())
                .mapToObj(index -> members.get(index).tagged("Case" + (index + 1)))
                .toList();
        return Optional.of(
                new UnionLayout(numbered, Optional.of(typeInfo("DEDUCTION").build()), Optional.empty(), false));
    }

    private static AnnotationSpec.Builder typeInfo(String use) {
        return AnnotationSpec.builder(JsonTypeInfo.class).addMember("use", "$T.$L", JsonTypeInfo.Id.class, use);
    }
}
