package io.github.amqpcontract.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.document.AsyncApiExporter;
import io.github.amqpcontract.tools.document.DocumentFormats;
import io.github.amqpcontract.tools.document.DocumentInfo;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A contract as an AsyncAPI 3.1 document. One contract gives the same text on every run and machine. Immutable. */
public final class AsyncApi {
    private final Contract contract;
    private final DocumentInfo info;

    private AsyncApi(Contract contract, DocumentInfo info) {
        this.contract = contract;
        this.info = info;
    }

    public static AsyncApi of(Contract contract) {
        Contract given = orBroken(contract);
        return new AsyncApi(given, new DocumentInfo(given.name(), "1.0.0", null, new TreeMap<>()));
    }

    /** The document's title. By default, and for null, the contract's name. */
    public AsyncApi title(@Nullable String title) {
        String given = Objects.requireNonNullElse(title, contract.name());
        return new AsyncApi(contract, new DocumentInfo(given, info.version(), info.description(), info.servers()));
    }

    /** The version of your API. By default, and for null, {@code 1.0.0}. */
    public AsyncApi version(@Nullable String version) {
        String given = Objects.requireNonNullElse(version, "1.0.0");
        return new AsyncApi(contract, new DocumentInfo(info.title(), given, info.description(), info.servers()));
    }

    /** What the API is for, in Markdown. By default, and for null, there is none. */
    public AsyncApi description(@Nullable String description) {
        return new AsyncApi(contract, new DocumentInfo(info.title(), info.version(), description, info.servers()));
    }

    /**
     * Adds a broker, such as {@code server("production", "amqps://broker.example.com/shop")}. A user and password in the
     * URI are left out of the document. A name or URI that cannot be used makes the export an Err.
     */
    public AsyncApi server(String name, String uri) {
        SortedMap<String, String> servers = new TreeMap<>(info.servers());
        servers.put(Objects.toString(name, ""), Objects.toString(uri, ""));
        return new AsyncApi(contract, new DocumentInfo(info.title(), info.version(), info.description(), servers));
    }

    /** The document as JSON, or an Err if the contract fails its check. Save it as UTF-8. */
    @CheckReturnValue
    public Result<String, ContractError> json() {
        return document().map(DocumentFormats::json);
    }

    /** As {@link #json()}, in YAML. */
    @CheckReturnValue
    public Result<String, ContractError> yaml() {
        return document().map(DocumentFormats::yaml);
    }

    /** For null, a contract whose check says so. */
    static Contract orBroken(@Nullable Contract contract) {
        return contract == null ? Contract.of(new Part[] {null}) : contract;
    }

    private Result<JsonNode, ContractError> document() {
        List<Problem> problems = info.problems();
        return problems.isEmpty()
                ? contract.check().map(topology -> AsyncApiExporter.document(topology, info))
                : Result.err(ContractError.of(problems));
    }
}
