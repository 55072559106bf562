package io.github.amqpcontract;

import org.jspecify.annotations.Nullable;

/** What a part says about itself in generated documents. */
record Descriptions(@Nullable String summary, @Nullable String description) {
    static final Descriptions NONE = new Descriptions(null, null);

    Descriptions summary(String text) {
        return new Descriptions(text, description);
    }

    Descriptions description(String text) {
        return new Descriptions(summary, text);
    }
}
