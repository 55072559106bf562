package io.github.amqpcontract.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.TextFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A message and every type that it uses, as one .proto file with no imports and no nesting. Users store this text in
 * their AsyncAPI documents and {@code diff} reads it back line by line, so its layout may not change.
 */
final class ProtoSource {
    private final List<GenericDescriptor> types = new ArrayList<>();
    private final Map<GenericDescriptor, String> names = new HashMap<>();

    /** Types and enum values share one scope. */
    private final Set<String> taken = new HashSet<>();

    private final boolean proto3;

    ProtoSource(Descriptor root) {
        add(root);
        for (int i = 0; i < types.size(); i++) {
            if (types.get(i) instanceof Descriptor message) {
                message.getFields().stream().map(ProtoSource::valueField).forEach(this::addTypeOf);
            }
        }
        proto3 = types.stream()
                .allMatch(type -> type.getFile().toProto().getSyntax().equals("proto3"));
    }

    /** AsyncAPI's name for the language. */
    String schemaFormat() {
        return "application/vnd.google.protobuf;version=" + (proto3 ? 3 : 2);
    }

    String text() {
        String head = proto3 ? "syntax = \"proto3\";\n" : "syntax = \"proto2\";\n// Fields state their defaults.\n";
        // The comment tells AsyncAPI's protobuf parser which message is the payload.
        return types.stream()
                .map(type -> type instanceof Descriptor message ? message(message) : enumeration((EnumDescriptor) type))
                .collect(Collectors.joining("\n", head + "\n// @RootNode\n", ""));
    }

    private void addTypeOf(FieldDescriptor field) {
        switch (field.getJavaType()) {
            case MESSAGE -> add(field.getMessageType());
            case ENUM -> {
                add(field.getEnumType());
                field.getEnumType()
                        .getValues()
                        .forEach(value -> name(value, field.getEnumType().getName() + "_"));
            }
            default -> {}
        }
    }

    private void add(GenericDescriptor type) {
        if (!names.containsKey(type)) {
            types.add(type);
            name(type, "Other");
        }
    }

    private void name(GenericDescriptor named, String prefixIfTaken) {
        names.computeIfAbsent(named, unused -> {
            String name = named.getName();
            while (!taken.add(name)) {
                name = prefixIfTaken + name;
            }
            return name;
        });
    }

    private String message(Descriptor message) {
        StringBuilder text = new StringBuilder("message " + names.get(message) + " {\n");
        for (FieldDescriptor field : message.getFields()) {
            if (field.getRealContainingOneof() == null) {
                text.append("  ").append(label(field)).append(field(field));
            }
        }
        for (OneofDescriptor oneof : message.getRealOneofs()) {
            text.append("  oneof ").append(oneof.getName()).append(" {\n");
            oneof.getFields().forEach(field -> text.append("    ").append(field(field)));
            text.append("  }\n");
        }
        message.toProto()
                .getReservedRangeList()
                .forEach(
                        range -> text.append("  reserved " + range.getStart() + " to " + (range.getEnd() - 1) + ";\n"));
        return text.append("}\n").toString();
    }

    private String label(FieldDescriptor field) {
        if (field.isRepeated()) {
            return field.isMapField() ? "" : "repeated ";
        }
        if (field.isRequired()) {
            return "required ";
        }
        return !proto3 || field.toProto().getProto3Optional() ? "optional " : "";
    }

    private String field(FieldDescriptor field) {
        String type = field.isMapField()
                ? "map<" + type(field.getMessageType().findFieldByName("key")) + ", " + type(valueField(field)) + ">"
                : type(field);
        return type + " " + field.getName() + " = " + field.getNumber() + statedDefault(field) + ";"
                + (field.getType() == FieldDescriptor.Type.GROUP ? " // as a group" : "") + "\n";
    }

    private String statedDefault(FieldDescriptor field) {
        if (!field.hasDefaultValue()) {
            return "";
        }
        Object value = field.getDefaultValue();
        String text = switch (field.getJavaType()) {
            case STRING -> quoted(ByteString.copyFromUtf8((String) value));
            case BYTE_STRING -> quoted((ByteString) value);
            case ENUM -> names.get(field.getEnumType().findValueByNumber(((EnumValueDescriptor) value).getNumber()));
            default -> field.toProto().getDefaultValue();
        };
        return " [default = " + text + "]";
    }

    private static String quoted(ByteString bytes) {
        return "\"" + TextFormat.escapeBytes(bytes) + "\"";
    }

    private String type(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case MESSAGE -> Objects.requireNonNull(names.get(field.getMessageType()));
            case ENUM -> Objects.requireNonNull(names.get(field.getEnumType()));
            default -> field.getType().name().toLowerCase(Locale.ROOT);
        };
    }

    /** Of several names for one number, the first stands. */
    private String enumeration(EnumDescriptor type) {
        StringBuilder text = new StringBuilder("enum " + names.get(type) + " {\n");
        Set<Integer> numbers = new HashSet<>();
        for (EnumValueDescriptor value : type.getValues()) {
            if (numbers.add(value.getNumber())) {
                text.append("  " + names.get(value) + " = " + value.getNumber() + ";\n");
            }
        }
        return text.append("}\n").toString();
    }

    private static FieldDescriptor valueField(FieldDescriptor field) {
        return field.isMapField() ? field.getMessageType().findFieldByName("value") : field;
    }
}
