package io.github.amqpcontract.console.message;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.amqpcontract.Compression;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.ValidationError;
import io.github.amqpcontract.dlq.letter.BodyOutline;
import io.github.amqpcontract.dlq.letter.BodyView;
import io.github.amqpcontract.dlq.letter.LetterJson;
import io.github.amqpcontract.wire.BodyInflation;
import io.github.amqpcontract.wire.MessageVersion;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A message and the text that stands for it in the editor. Text cannot say all that a message can, so a draft is compared
 * with that text, and only what differs is applied. Immutable.
 */
public final class EditableMessage {
    private static final String BYTE_ORDER_MARK = "\ufeff";
    private static final String CONTENT_TYPE = "contentType";
    private static final String CONTENT_ENCODING = "contentEncoding";

    private final Encoded original;
    private final Set<String> headerNames;
    private final BodyView view;
    private final BodyForm form;
    private final MessageDraft start;

    public EditableMessage(Encoded original, BodyForm ofSchema, Set<String> headerNames) {
        BodyView asText = BodyView.of(original, ofSchema == BodyForm.BASE64);
        String shown = ofSchema == BodyForm.JSON ? BodyOutline.indented(asText.text()) : asText.text();
        this.original = original;
        this.headerNames = headerNames;
        this.form = asText.base64() || !survivesABrowser(shown) ? BodyForm.BASE64 : ofSchema;
        this.view = form == BodyForm.BASE64 ? BodyView.of(original, true) : asText;
        this.start = new MessageDraft(
                form == BodyForm.BASE64 ? view.text() : shown.replace("\r\n", "\n"), headersText(), propertiesText());
    }

    /** The payload that a draft of a new message stands for. */
    static <T> Result<T, ValidationError> decode(MessageDraft draft, Schema<T> schema) {
        Encoded empty = MessageVersion.stamp(Encoded.builder("", ""), schema.version())
                .contentType(BodyForm.contentType(schema))
                .build();
        return new EditableMessage(empty, BodyForm.of(schema), schema.headerNames())
                .applyTo(empty, draft)
                .flatMap(schema::decode);
    }

    /** Base64 where the body is no text, or one that a browser would change. */
    public BodyForm form() {
        return form;
    }

    /** Where an edit starts. */
    public MessageDraft start() {
        return start;
    }

    /** Makes the draft's changes to a copy of the message, which has its body and typed headers. Validates nothing. */
    public Result<Encoded, ValidationError> applyTo(Encoded copy, MessageDraft draft) {
        Encoded.Builder edited = copy.toBuilder();
        String properties = draft.properties().isBlank() ? start.properties() : draft.properties();
        return changes("headers", start.headers(), draft.headers(), headerNames)
                .flatMap(headers -> changes(
                                "properties", start.properties(), properties, Set.of(CONTENT_TYPE, CONTENT_ENCODING))
                        .map(changed -> {
                            headers.forEach((name, value) -> setHeader(edited, name, value));
                            changed.forEach((name, value) -> setProperty(edited, name, value));
                            return edited.build();
                        }))
                .flatMap(message -> draft.body().equals(start.body())
                        ? Result.ok(message)
                        : bytes(draft.body()).map(body -> withBody(message, body)));
    }

    /** A text area turns every line ending into LF, which can be undone only if all were CRLF. */
    private static boolean survivesABrowser(String text) {
        return text.indexOf('\r') < 0
                || text.replace("\r", "").replace("\n", "\r\n").equals(text);
    }

    private String headersText() {
        ObjectNode typed = ConsoleJson.MAPPER.createObjectNode();
        new TreeSet<>(headerNames)
                .stream().filter(original.headers()::containsKey).forEach(name -> {
                    Object value = original.headers().get(name);
                    if (value == null
                            || value instanceof String
                            || value instanceof Number
                            || value instanceof Boolean) {
                        typed.putPOJO(name, value);
                    } else {
                        typed.putObject(name)
                                .put(value instanceof byte[] ? "bytesAsBase64" : "shownAsText", LetterJson.text(value));
                    }
                });
        return headerNames.isEmpty() ? "" : BodyOutline.indented(ConsoleJson.text(typed));
    }

    private String propertiesText() {
        return BodyOutline.indented(ConsoleJson.MAPPER
                .createObjectNode()
                .put(CONTENT_TYPE, original.contentType().orElse(null))
                .put(CONTENT_ENCODING, original.contentEncoding().orElse(null))
                .toString());
    }

    /** The members that differ between two JSON objects. One that was removed is null. */
    private static Result<Map<String, JsonNode>, ValidationError> changes(
            String part, String before, String after, Set<String> names) {
        JsonNode old = parse(before);
        JsonNode typed = parse(after);
        if (!typed.isObject()) {
            return Result.err(ValidationError.of(part, "must be a JSON object"));
        }
        Map<String, JsonNode> changed = new HashMap<>();
        old.properties().stream()
                .filter(member -> !typed.has(member.getKey()))
                .forEach(member -> changed.put(member.getKey(), NullNode.getInstance()));
        for (Map.Entry<String, JsonNode> member : typed.properties()) {
            String path = part + "." + member.getKey();
            if (!names.contains(member.getKey())) {
                return Result.err(ValidationError.of(path, "is not among this message's " + part));
            }
            if (!member.getValue().equals(old.path(member.getKey()))) {
                if (!member.getValue().isValueNode()) {
                    return Result.err(ValidationError.of(path, "must be a text, a number, true or false"));
                }
                changed.put(member.getKey(), member.getValue());
            }
        }
        return Result.ok(changed);
    }

    private static JsonNode parse(String text) {
        try {
            return ConsoleJson.MAPPER.readTree(text.isBlank() ? "{}" : text);
        } catch (JsonProcessingException malformed) {
            return MissingNode.getInstance();
        }
    }

    private static void setHeader(Encoded.Builder message, String name, JsonNode value) {
        if (value.isNull()) {
            message.removeHeader(name);
        } else if (value.isBoolean()) {
            message.header(name, value.asBoolean());
        } else if (value.isIntegralNumber() && value.canConvertToLong()) {
            message.header(name, value.numberValue());
        } else if (value.isNumber() && isExactAsDouble(value)) {
            message.header(name, value.doubleValue());
        } else {
            message.header(name, value.asText());
        }
    }

    private static boolean isExactAsDouble(JsonNode number) {
        return Double.isFinite(number.doubleValue())
                && BigDecimal.valueOf(number.doubleValue()).compareTo(number.decimalValue()) == 0;
    }

    private static void setProperty(Encoded.Builder message, String name, JsonNode value) {
        String text = value.isNull() ? null : value.asText();
        if (name.equals(CONTENT_TYPE)) {
            message.contentType(text);
        } else {
            message.contentEncoding(text);
        }
    }

    private Result<byte[], ValidationError> bytes(String typed) {
        if (form == BodyForm.BASE64) {
            try {
                return Result.ok(Base64.getDecoder().decode(typed.replaceAll("\\s", "")));
            } catch (IllegalArgumentException malformed) {
                return Result.err(ValidationError.of("", "the body is not Base64"));
            }
        }
        String asTyped = view.text().contains("\r\n") ? typed.replace("\n", "\r\n") : typed;
        String text = form == BodyForm.JSON ? JsonSplice.of(view.text(), typed).orElse(asTyped) : asTyped;
        return view.charset().newEncoder().canEncode(text)
                ? Result.ok((byteOrderMark() + text).getBytes(view.charset()))
                : Result.err(ValidationError.of("", "the body has a character that " + view.charset() + " lacks"));
    }

    /** The editor does not show it. */
    private String byteOrderMark() {
        byte[] mark = BYTE_ORDER_MARK.getBytes(view.charset());
        String first = BodyView.of(original, true, mark.length).text();
        return Arrays.equals(mark, Base64.getDecoder().decode(first)) ? BYTE_ORDER_MARK : "";
    }

    /** The editor shows a body inflated, so this compresses it as the message says. */
    private static Encoded withBody(Encoded message, byte[] body) {
        Compression compression = switch (BodyInflation.encoding(message)) {
            case "gzip" -> Compression.GZIP;
            case "deflate" -> Compression.DEFLATE;
            default -> Compression.NONE;
        };
        byte[] sent =
                compression.apply(Encoded.builder("", "").body(body).build()).body();
        return message.toBuilder().body(sent).build();
    }
}
