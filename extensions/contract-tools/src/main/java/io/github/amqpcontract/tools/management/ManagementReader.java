package io.github.amqpcontract.tools.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.ManagementApi;
import io.github.amqpcontract.tools.input.JsonNodes;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;

/** Sends the requests of one look at a virtual host. It follows no redirect, since each request has the password. */
public final class ManagementReader {
    /** The most that the API allows. */
    private static final int PAGE_SIZE = 500;

    /** Full statistics are slow to gather, and a broker may have them switched off. */
    private static final String TOTALS_ONLY = "?disable_stats=true&enable_queue_totals=true";

    private static final ObjectMapper JSON = new ObjectMapper();

    private static final AtomicReference<Function<ManagementApi, ManagementSettings>> SETTINGS_OF =
            new AtomicReference<>();

    /** What to do with a reader. */
    @FunctionalInterface
    public interface Reading<T> {
        T from(ManagementReader reader) throws IOException, InterruptedException;
    }

    private final ManagementSettings settings;
    private final HttpClient http;

    private ManagementReader(ManagementSettings settings) {
        this.settings = settings;
        HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        SSLContext tls = settings.sslContext();
        this.http = (tls == null ? builder : builder.sslContext(tls)).build();
    }

    /** Called by {@link ManagementApi} before the first of them exists, so that its settings need not be public. */
    public static void install(Function<ManagementApi, ManagementSettings> settingsOf) {
        SETTINGS_OF.compareAndSet(null, settingsOf);
    }

    public static <T> Result<T, ContractError> read(ManagementApi api, Reading<T> reading) {
        return read(Objects.requireNonNull(SETTINGS_OF.get()).apply(api), reading);
    }

    public static <T> Result<T, ContractError> read(ManagementSettings settings, Reading<T> reading) {
        List<Problem> problems = settings.problems();
        if (!problems.isEmpty()) {
            return Result.err(ContractError.of(problems));
        }
        try {
            return Result.ok(reading.from(new ManagementReader(settings)));
        } catch (IOException | RuntimeException failure) {
            return Result.defect(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return Result.defect(interrupted);
        }
    }

    /** A collection that the API does not page: bindings or policies. */
    public List<JsonNode> all(String collection) throws IOException, InterruptedException {
        JsonNode items = body(get(settings.url(collection)));
        if (!items.isArray()) {
            throw notTheApi();
        }
        return JsonNodes.values(items).toList();
    }

    public Map<String, JsonNode> named(String collection, Set<String> names) throws IOException, InterruptedException {
        return named(collection, names, name -> false);
    }

    /**
     * The queues or exchanges of these names, and any others that are wanted. One that someone deletes between two pages
     * moves the others forward, so after several pages each name that was not seen is asked for by itself.
     */
    public Map<String, JsonNode> named(String collection, Set<String> names, Predicate<String> alsoWanted)
            throws IOException, InterruptedException {
        Map<String, JsonNode> found = new HashMap<>();
        int pages = 1;
        for (int page = 1; page <= pages; page++) {
            HttpResponse<byte[]> answer =
                    get(settings.url(collection) + TOTALS_ONLY + "&page=" + page + "&page_size=" + PAGE_SIZE);
            if (page > 1 && answer.statusCode() == HttpURLConnection.HTTP_BAD_REQUEST) {
                // The list has shrunk, and this page is now out of range.
                break;
            }
            JsonNode listing = body(answer);
            if (!listing.path("items").isArray()) {
                throw notTheApi();
            }
            pages = Math.max(pages, listing.path("page_count").asInt());
            for (JsonNode item : listing.path("items")) {
                String name = item.path("name").asText();
                if (names.contains(name) || alsoWanted.test(name)) {
                    found.put(name, item);
                }
            }
        }
        for (String name : names) {
            if (pages > 1 && !found.containsKey(name)) {
                HttpResponse<byte[]> answer = get(settings.url(collection, name) + TOTALS_ONLY);
                if (answer.statusCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                    found.put(name, body(answer));
                }
            }
        }
        return found;
    }

    /** One queue or exchange with its full statistics, or a missing node. */
    public JsonNode details(String collection, String name) throws IOException, InterruptedException {
        HttpResponse<byte[]> answer = get(settings.url(collection, name));
        return answer.statusCode() == HttpURLConnection.HTTP_NOT_FOUND ? MissingNode.getInstance() : body(answer);
    }

    /** The one request that changes anything. It is for a binding that AMQP cannot name. */
    public void unbind(BrokerBinding binding) throws IOException, InterruptedException {
        String kind = binding.toQueue() ? "q" : "e";
        String url = settings.url("bindings", "e", binding.source(), kind, binding.destination(), binding.id());
        int status = send("DELETE", url).statusCode();
        if (status != HttpURLConnection.HTTP_NO_CONTENT && status != HttpURLConnection.HTTP_NOT_FOUND) {
            throw new IOException(api() + " answered with HTTP " + status + " when asked to remove the "
                    + binding.entry().describe()
                    + ". Its user needs read on the exchange, and write on the other end.");
        }
    }

    private HttpResponse<byte[]> get(String url) throws IOException, InterruptedException {
        return send("GET", url);
    }

    private HttpResponse<byte[]> send(String method, String url) throws IOException, InterruptedException {
        byte[] login = (settings.user() + ":" + settings.password()).getBytes(UTF_8);
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login))
                .header("Accept", "application/json")
                .build();
        // A request's own timeout would end with the headers, and leave the body unbounded.
        Future<HttpResponse<byte[]>> answer = http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
        try {
            return answer.get(settings.timeout().toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException late) {
            throw new IOException(
                    api() + " did not answer within " + settings.timeout().toMillis() + " ms.", late);
        } catch (ExecutionException failed) {
            throw new IOException(
                    api() + " cannot be reached: " + failed.getCause()
                            + ". Check the URL, and that the plugin rabbitmq_management is enabled.",
                    failed);
        } finally {
            answer.cancel(true);
        }
    }

    private JsonNode body(HttpResponse<byte[]> answer) throws IOException {
        String host = "the virtual host \"" + settings.virtualHost() + "\"";
        int status = answer.statusCode();
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED || status == HttpURLConnection.HTTP_FORBIDDEN) {
            throw new IOException(
                    api() + " refused the user \"" + settings.user() + "\". Check the password, and that the"
                            + " user has the tag management and some permission on " + host + ".");
        }
        if (status == HttpURLConnection.HTTP_NOT_FOUND) {
            throw new IOException(api() + " does not know " + host + ". Check its name, and the URL's path.");
        }
        if (status != HttpURLConnection.HTTP_OK) {
            throw new IOException(api() + " answered " + answer.uri().getRawPath() + " with HTTP " + status + ".");
        }
        try {
            return JSON.readTree(answer.body());
        } catch (JsonProcessingException notJson) {
            throw notTheApi();
        }
    }

    private IOException notTheApi() {
        return new IOException("What answers at " + settings.base() + " is not RabbitMQ's management API.");
    }

    private String api() {
        return "The management API at " + settings.base();
    }
}
