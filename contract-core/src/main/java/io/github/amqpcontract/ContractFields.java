package io.github.amqpcontract;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the parts of a contract from the fields of a class. */
final class ContractFields {
    private ContractFields() {}

    static void read(@Nullable Class<?> holder, Inventory inventory) {
        if (holder == null) {
            inventory.problem("Contract.of", "the class is null.");
            return;
        }
        try {
            var fields = Stream.concat(Arrays.stream(holder.getDeclaredFields()), Arrays.stream(holder.getFields()))
                    .distinct()
                    .filter(field -> Part.class.isAssignableFrom(field.getType()) && !field.isSynthetic())
                    .toList();
            if (fields.isEmpty()) {
                inventory.problem(
                        holder.getSimpleName(),
                        "has no parts. Declare its routes and sources as public static fields.");
            }
            fields.forEach(field -> read(field, holder.getSimpleName() + "." + field.getName(), inventory));
        } catch (LinkageError unloadable) {
            Throwable cause = unloadable.getCause() == null ? unloadable : unloadable.getCause();
            inventory.problem(holder.getSimpleName(), "cannot be loaded: " + cause);
        }
    }

    private static void read(Field field, String label, Inventory inventory) {
        if (!Modifier.isPublic(field.getModifiers()) || !Modifier.isStatic(field.getModifiers())) {
            // Exchanges and queues follow from the parts that use them. Nothing else does.
            if (field.getType() != Exchange.class && field.getType() != Queue.class) {
                inventory.problem(label, "is not public and static, so the contract would miss it. Make it both.");
            }
            return;
        }
        try {
            field.trySetAccessible(); // a public field of a class that is not public itself
            if (field.get(null) instanceof Part part) {
                inventory.add(label, part);
            } else {
                inventory.problem(label, "is null. Give it a value before the contract is first used.");
            }
        } catch (IllegalAccessException closed) {
            inventory.problem(
                    label,
                    "cannot be read. Add \"opens " + field.getDeclaringClass().getPackageName() + ";\" to its module.");
        }
    }
}
