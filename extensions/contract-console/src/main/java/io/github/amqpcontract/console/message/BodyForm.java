package io.github.amqpcontract.console.message;

import io.github.amqpcontract.Format;
import io.github.amqpcontract.Schema;

/** How a schema's bodies are typed into the page. */
public enum BodyForm {
    JSON,
    TEXT,
    BASE64;

    public static BodyForm of(Schema<?> schema) {
        String type = contentType(schema);
        return type.contains("json") ? JSON : type.startsWith("text/") ? TEXT : BASE64;
    }

    static String contentType(Schema<?> schema) {
        return schema.format().map(Format::contentType).orElse("application/json");
    }
}
