package io.github.amqpcontract.workflow.store;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.jdbc.sql.StoredText;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns what a key function gives into the text by which an instance is found. */
public final class InstanceKeys {
    private InstanceKeys() {}

    /** An Err says why it cannot be a key. */
    public static Result<String, String> textOf(@Nullable Object key) {
        Object value = key instanceof Optional<?> optional ? optional.orElse(null) : key;
        String text = value == null ? "" : value.toString();
        // Such a text differs from one message to the next, so no two would find the same instance.
        if (value != null
                && !(value instanceof String)
                && text.startsWith(value.getClass().getName() + "@")) {
            return Result.err("is a " + value.getClass().getSimpleName() + ", which has no toString() of its own");
        }
        return StoredText.keyProblem(text)
                .<Result<String, String>>map(Result::err)
                .orElseGet(() -> Result.ok(text));
    }
}
