package io.github.amqpcontract.console.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.console.message.ConsoleJson;
import io.github.amqpcontract.console.message.MessageDraft;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Fields;

/** What an endpoint may ask of a request. Whatever is wrong with it ends as a {@link RequestRefusal}. */
final class ApiRequest {
    private static final int MAX_BODY_BYTES = 1 << 20;

    private final Request request;
    private final Fields query;

    ApiRequest(Request request) {
        this.request = request;
        try {
            this.query = Request.extractQueryParameters(request);
        } catch (RuntimeException malformed) {
            throw new RequestRefusal(400, "The query is malformed.");
        }
    }

    /** Where it came from, for the log. */
    String caller() {
        return Request.getRemoteAddr(request);
    }

    String text(String name) {
        return Objects.toString(query.getValue(name), "");
    }

    long number(String name, long otherwise) {
        return text(name).isEmpty() ? otherwise : parse(name, text(name));
    }

    List<Long> numbers(String name) {
        return text(name).isEmpty()
                ? List.of()
                : Stream.of(text(name).split(",", -1))
                        .map(each -> parse(name, each))
                        .toList();
    }

    /** The body, which is always a message as someone typed it. */
    MessageDraft draft() throws IOException {
        if (!Objects.toString(request.getHeaders().get(HttpHeader.CONTENT_TYPE), "")
                .startsWith("application/json")) {
            throw new RequestRefusal(415, "The request must be application/json.");
        }
        byte[] body = Content.Source.asInputStream(request).readNBytes(MAX_BODY_BYTES + 1);
        if (body.length > MAX_BODY_BYTES) {
            throw new RequestRefusal(413, "A request may have at most 1 MiB.");
        }
        try {
            JsonNode draft = ConsoleJson.MAPPER.readTree(body);
            if (draft.path("body").isTextual() && draft.path("headers").isTextual()) {
                return new MessageDraft(
                        draft.path("body").asText(),
                        draft.path("headers").asText(),
                        draft.path("properties").asText(""));
            }
        } catch (JsonProcessingException malformed) {
            throw new RequestRefusal(400, "The request is not JSON.");
        }
        throw new RequestRefusal(400, "The request needs the texts \"body\" and \"headers\".");
    }

    private static long parse(String name, String text) {
        if (!text.matches("-?\\d{1,18}")) {
            throw new RequestRefusal(400, "\"" + name + "\" must be a whole number.");
        }
        return Long.parseLong(text);
    }
}
