package io.github.amqpcontract.check;

import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.StateMachine;
import io.github.amqpcontract.wire.SourceLanguage;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the parts of a contract from the fields of a class. */
final class ContractFields {
    private static final String IN_KOTLIN = "Declare each part in an object, as: @JvmField val NAME = ...";

    private ContractFields() {}

    static void read(@Nullable Class<?> holder, ContractParts parts) {
        if (holder == null) {
            parts.problem("Contract.of", "the class is null.");
            return;
        }
        try {
            var fields = Stream.concat(Arrays.stream(holder.getDeclaredFields()), Arrays.stream(holder.getFields()))
                    .distinct()
                    .filter(field -> Part.class.isAssignableFrom(field.getType()) && !field.isSynthetic())
                    .toList();
            if (fields.isEmpty()) {
                parts.problem(
                        holder.getSimpleName(),
                        SourceLanguage.isKotlin(holder)
                                ? "has no parts. " + IN_KOTLIN + " For a companion object, name the class around it."
                                : "has no parts. Declare its routes and sources as public static fields.");
            }
            fields.forEach(field -> read(field, holder.getSimpleName() + "." + field.getName(), parts));
        } catch (LinkageError unloadable) {
            Throwable cause = unloadable.getCause() == null ? unloadable : unloadable.getCause();
            parts.problem(holder.getSimpleName(), "cannot be loaded: " + cause);
        }
    }

    private static void read(Field field, String label, ContractParts parts) {
        // No other class needs to see a workflow, so its field may be private.
        boolean visible =
                Modifier.isPublic(field.getModifiers()) || StateMachine.class.isAssignableFrom(field.getType());
        if (!visible || !Modifier.isStatic(field.getModifiers())) {
            // Exchanges and queues follow from the parts that use them. Nothing else does.
            if (field.getType() != Exchange.class && field.getType() != Queue.class) {
                parts.problem(
                        label,
                        SourceLanguage.isKotlin(field.getDeclaringClass())
                                ? "is no public @JvmField of an object, so the contract would miss it. " + IN_KOTLIN
                                : "is not public and static, so the contract would miss it. Make it both.");
            }
            return;
        }
        try {
            field.trySetAccessible(); // a public field of a class that is not public itself
            if (field.get(null) instanceof Part part) {
                parts.add(label, part);
            } else {
                parts.problem(label, "is null. Give it a value before the contract is first used.");
            }
        } catch (IllegalAccessException closed) {
            parts.problem(
                    label,
                    "cannot be read. Add \"opens " + field.getDeclaringClass().getPackageName() + ";\" to its module.");
        }
    }
}
