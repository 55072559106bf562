package io.github.amqpcontract;

import org.jspecify.annotations.Nullable;

/** What a part says about itself in generated documents. */
record Notes(@Nullable String summary, @Nullable String description) {
    static final Notes NONE = new Notes(null, null);

    Notes summary(String text) {
        return new Notes(text, description);
    }

    Notes description(String text) {
        return new Notes(summary, text);
    }
}
