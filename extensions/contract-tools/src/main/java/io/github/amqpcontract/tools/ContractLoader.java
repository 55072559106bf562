package io.github.amqpcontract.tools;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.document.PrintableText;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Objects;

/** Finds a contract by name, for command lines and build plugins. Loading one runs its class's static code. */
public final class ContractLoader {
    private ContractLoader() {}

    /**
     * A binary name such as {@code com.example.Shop$Orders} is read with {@link Contract#of(Class)}. A name followed by
     * {@code #FIELD} is the {@code Contract} in that static field, which can be joined or compatible with TypeScript.
     */
    @CheckReturnValue
    public static Result<Contract, String> load(String name, ClassLoader loader) {
        String[] parts = Objects.toString(name, "").strip().split("#", 2);
        try {
            Class<?> holder = Class.forName(parts[0], false, loader);
            return parts.length == 1 ? Result.ok(Contract.of(holder)) : field(holder, parts[1]);
        } catch (ClassNotFoundException e) {
            return refuse("The class " + parts[0] + " is not on the class path. Give its full name, with a $ before"
                    + " the name of a nested class.");
        } catch (LinkageError e) {
            return refuse(
                    "The class " + parts[0] + " cannot be loaded: " + Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    private static Result<Contract, String> field(Class<?> holder, String name) {
        String missing = holder.getName() + " has no static Contract in a field named \"" + name + "\".";
        try {
            Field field = holder.getDeclaredField(name);
            field.trySetAccessible();
            return Modifier.isStatic(field.getModifiers()) && field.get(null) instanceof Contract contract
                    ? Result.ok(contract)
                    : refuse(missing);
        } catch (NoSuchFieldException | IllegalAccessException e) {
            return refuse(missing);
        }
    }

    private static Result<Contract, String> refuse(String why) {
        return Result.err(PrintableText.line(why));
    }
}
