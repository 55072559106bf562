package io.github.amqpcontract.codec.json;

import io.github.amqpcontract.ValidationError.Issue;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What reading an object may ask about the message as a whole.  */
public interface IncomingMessage {
    /** The value of a {@code @Header} property; null if it is absent, or after adding an issue. */
    @Nullable
    Object header(Class<?> owner, JavaProperty property, List<Issue> issues);

    /** False only if no object anywhere in the body has a field of this name. */
    boolean mayHaveField(String name);
}
