package io.github.amqpcontract.kotlin.types;

import io.github.amqpcontract.codec.reflect.KotlinMetadata;
import io.github.amqpcontract.codec.reflect.KotlinMetadata.Declared;
import io.github.amqpcontract.codec.reflect.Nullness;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kotlin.Metadata;
import kotlin.metadata.Attributes;
import kotlin.metadata.ClassKind;
import kotlin.metadata.KmClass;
import kotlin.metadata.KmClassifier;
import kotlin.metadata.KmProperty;
import kotlin.metadata.KmType;
import kotlin.metadata.KmValueParameter;
import kotlin.metadata.jvm.JvmMetadataUtil;
import kotlin.metadata.jvm.KotlinClassMetadata;
import org.jspecify.annotations.Nullable;

/** Describes a Kotlin class with Kotlin's own reader of metadata. The codec finds it as a service. */
public final class KotlinClasses implements KotlinMetadata.Source {
    @Override
    public Optional<KotlinMetadata> read(Class<?> type) {
        // Only the lenient reader takes the metadata of a compiler that is newer than itself.
        return KotlinClassMetadata.readLenient(type.getAnnotation(Metadata.class))
                        instanceof KotlinClassMetadata.Class metadata
                ? Optional.of(describe(metadata.getKmClass(), type))
                : Optional.empty();
    }

    private static KotlinMetadata describe(KmClass type, Class<?> compiled) {
        Optional<List<Declared>> parameters = type.getConstructors().stream()
                .filter(constructor -> !Attributes.isSecondary(constructor))
                .findFirst()
                .map(primary -> primary.getValueParameters().stream()
                        .map(KotlinClasses::parameter)
                        .toList());
        Map<String, Declared> properties = new LinkedHashMap<>();
        type.getProperties().forEach(property -> properties.put(property.getName(), property(property)));
        List<String> cases = type.getSealedSubclasses().stream()
                .map(KotlinClasses::binaryName)
                .toList();
        return new KotlinMetadata(
                parameters,
                properties,
                cases,
                Attributes.getKind(type) == ClassKind.OBJECT,
                KotlinValueClass.describe(compiled));
    }

    private static Declared parameter(KmValueParameter parameter) {
        return declared(parameter.getName(), parameter.getType(), Attributes.getDeclaresDefaultValue(parameter), false);
    }

    private static Declared property(KmProperty property) {
        return declared(
                property.getName(),
                property.getReturnType(),
                !Attributes.isLateinit(property),
                Attributes.isVar(property));
    }

    private static Declared declared(String name, KmType type, boolean initialized, boolean mutable) {
        String className = type.getClassifier() instanceof KmClassifier.Class named ? binaryName(named.getName()) : "";
        return new Declared(name, nullness(type), initialized, mutable, className);
    }

    /** The type is null for the star in {@code List<*>}. */
    private static Nullness nullness(@Nullable KmType type) {
        return type == null
                ? Nullness.NEVER
                : new Nullness(
                        Attributes.isNullable(type),
                        type.getArguments().stream()
                                .map(argument -> nullness(argument.getType()))
                                .toList());
    }

    private static String binaryName(String kotlinName) {
        return JvmMetadataUtil.toJvmInternalName(kotlinName).replace('/', '.');
    }
}
