package io.github.amqpcontract.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.tools.schema.JsonSchemas;
import io.github.amqpcontract.tools.schema.ResolvedSchema;
import java.util.Optional;

/** One message of an exported document, as its writer sends it and its reader takes it. */
public record ExportedMessage(ExportedDocument document, String id) {
    /** On a message of any version but the first. */
    public static final String VERSION = "x-version";

    /** On a message: for each earlier version that its reader upgrades, the name of that version's message. */
    public static final String UPGRADES = "x-upgrades";

    public int version() {
        return json().path(VERSION).asInt(1);
    }

    /** The message by which its reader reads this version, if it does. */
    public Optional<ExportedMessage> inVersion(int version) {
        return version == version()
                ? Optional.of(this)
                : Optional.ofNullable(json().path(UPGRADES)
                                .path(Integer.toString(version))
                                .textValue())
                        .map(document::message);
    }

    /** The simple name of its class. */
    public String typeName() {
        return json().path("name").asText();
    }

    public String contentType() {
        return json().path("contentType").asText(ExportedDocument.DEFAULT_CONTENT_TYPE);
    }

    /** Whether the library's own JSON reader reads it, rather than a format. */
    public boolean hasOurReader() {
        return !json().has("contentType");
    }

    /** Whether it is {@code Schema.bytes()}, which reads any message. */
    public boolean isPlainBytes() {
        return typeName().equals("Bytes") && contentType().equals("application/octet-stream") && version() == 1;
    }

    public boolean isLenient() {
        return hasOurReader()
                && (json().path(JsonSchemas.LENIENT).asBoolean()
                        || !document.neighbours().springTypeIds().isEmpty());
    }

    public ResolvedSchema payload() {
        return ResolvedSchema.of(document.root(), json().path("payload"));
    }

    public ResolvedSchema headers() {
        return ResolvedSchema.of(document.root(), json().path("headers"));
    }

    private JsonNode json() {
        return document.root().path("components").path("messages").path(id);
    }
}
