package io.github.amqpcontract.console.http;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;

/** The endpoints by method and path. Filled before the server starts, and then only read. */
public final class ApiRoutes {
    /** Gives a {@link Download}, or a value to send as JSON. */
    interface Endpoint {
        Object answer(ApiRequest request) throws IOException;
    }

    /** An answer that the browser saves, written as it goes. */
    interface Download {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Map<String, Endpoint> endpoints = new HashMap<>();
    private final boolean readOnly;

    public ApiRoutes(boolean readOnly) {
        this.readOnly = readOnly;
    }

    boolean isReadOnly() {
        return readOnly;
    }

    boolean serves(String path) {
        return endpoints.containsKey("GET api/" + path);
    }

    void get(String path, Endpoint endpoint) {
        endpoints.put("GET api/" + path, endpoint);
    }

    void post(String path, Endpoint endpoint) {
        endpoints.put("POST api/" + path, endpoint);
    }

    /** A POST that sends or removes messages. */
    void change(String path, Endpoint endpoint) {
        post(path, request -> {
            if (readOnly) {
                throw new RequestRefusal(403, "This console is read-only.");
            }
            return endpoint.answer(request);
        });
    }

    Endpoint find(String method, String path) {
        Endpoint endpoint = endpoints.get(method + " " + path);
        if (endpoint == null) {
            throw new RequestRefusal(404, "There is nothing at this address.");
        }
        return endpoint;
    }
}
