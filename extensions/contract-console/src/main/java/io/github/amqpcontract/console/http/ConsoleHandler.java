package io.github.amqpcontract.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.console.message.ConsoleJson;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes each request by the guard, and then to a file or an endpoint. */
final class ConsoleHandler extends Handler.Abstract {
    private static final Logger LOG = LoggerFactory.getLogger(ConsoleHandler.class);

    private final AccessGuard guard;
    private final PageFiles files;
    private final ApiRoutes routes;

    ConsoleHandler(AccessGuard guard, PageFiles files, ApiRoutes routes) {
        this.guard = guard;
        this.files = files;
        this.routes = routes;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        response.getHeaders()
                .put("Content-Security-Policy", files.contentSecurityPolicy())
                .put("Cross-Origin-Opener-Policy", "same-origin")
                .put("Cross-Origin-Resource-Policy", "same-origin")
                .put("Referrer-Policy", "same-origin")
                .put("X-Content-Type-Options", "nosniff")
                .put(HttpHeader.CACHE_CONTROL, "no-store");
        try {
            answer(request, response, callback);
        } catch (RequestRefusal refusal) {
            sendText(response, refusal.status(), String.valueOf(refusal.getMessage()), callback);
        } catch (IOException | RuntimeException failure) {
            if (response.isCommitted()) {
                callback.failed(failure);
            } else {
                LOG.warn("A request to the console failed", failure);
                sendText(response, 500, "The console failed: " + failure, callback);
            }
        }
        return true;
    }

    private void answer(Request request, Response response, Callback callback) throws IOException {
        String path = guard.admit(Objects.toString(request.getHttpURI().getPath(), ""), request.getHeaders()::get);
        Optional<PageFiles.PageFile> file = request.getMethod().equals("GET") ? files.find(path) : Optional.empty();
        if (file.isPresent()) {
            send(response, file.get().contentType(), file.get().content(), callback);
            return;
        }
        Object answer = routes.find(request.getMethod(), path).answer(new ApiRequest(request));
        if (answer instanceof ApiRoutes.Download download) {
            response.getHeaders()
                    .put(HttpHeader.CONTENT_TYPE, "application/jsonl")
                    .put("Content-Disposition", "attachment; filename=\"dead-letters.jsonl\"");
            // It is closed only on success, so that a download that failed does not look whole.
            OutputStream out = new BufferedOutputStream(Content.Sink.asOutputStream(response), 64 << 10);
            download.writeTo(out);
            out.close();
            callback.succeeded();
        } else {
            send(response, "application/json", ByteBuffer.wrap(ConsoleJson.MAPPER.writeValueAsBytes(answer)), callback);
        }
    }

    static void sendText(Response response, int status, String text, Callback callback) {
        response.setStatus(status);
        response.getHeaders().remove("Content-Disposition");
        send(response, "text/plain; charset=utf-8", UTF_8.encode(text), callback);
    }

    private static void send(Response response, String contentType, ByteBuffer content, Callback callback) {
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, contentType);
        response.write(true, content, callback);
    }
}
