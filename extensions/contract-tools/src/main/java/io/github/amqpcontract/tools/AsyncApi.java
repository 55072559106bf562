package io.github.amqpcontract.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.diff.Finding;
import io.github.amqpcontract.tools.document.AsyncApiExporter;
import io.github.amqpcontract.tools.document.DocumentFormats;
import io.github.amqpcontract.tools.document.DocumentInfo;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.ServiceRoles;
import io.github.amqpcontract.tools.input.UnreadableDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A contract as an AsyncAPI 3.1 document. One contract gives the same text on every run and machine. Immutable. */
public final class AsyncApi {
    private final Contract contract;
    private final DocumentInfo info;

    private final @Nullable ServiceRoles service;

    private AsyncApi(Contract contract, DocumentInfo info, @Nullable ServiceRoles service) {
        this.service = service;
        this.contract = contract;
        this.info = info;
    }

    public static AsyncApi of(Contract contract) {
        Contract given = orBroken(contract);
        return new AsyncApi(given, new DocumentInfo(given.name(), "1.0.0", null, new TreeMap<>()), null);
    }

    /** The document's title. By default, and for null, the contract's name. */
    public AsyncApi title(@Nullable String title) {
        String given = Objects.requireNonNullElse(title, contract.name());
        return new AsyncApi(
                contract, new DocumentInfo(given, info.version(), info.description(), info.servers()), service);
    }

    /** The version of your API. By default, and for null, {@code 1.0.0}. */
    public AsyncApi version(@Nullable String version) {
        String given = Objects.requireNonNullElse(version, "1.0.0");
        return new AsyncApi(
                contract, new DocumentInfo(info.title(), given, info.description(), info.servers()), service);
    }

    /** What the API is for, in Markdown. By default, and for null, there is none. */
    public AsyncApi description(@Nullable String description) {
        return new AsyncApi(
                contract, new DocumentInfo(info.title(), info.version(), description, info.servers()), service);
    }

    /**
     * Adds a broker, such as {@code server("production", "amqps://broker.example.com/shop")}. A user and password in the
     * URI are left out of the document. A name or URI that cannot be used makes the export an Err.
     */
    public AsyncApi server(String name, String uri) {
        SortedMap<String, String> servers = new TreeMap<>(info.servers());
        servers.put(Objects.toString(name, ""), Objects.toString(uri, ""));
        return new AsyncApi(
                contract, new DocumentInfo(info.title(), info.version(), info.description(), servers), service);
    }

    /**
     * Makes the document the record of a service's deploy, for a {@link Fleet}. The service publishes the routes and handles the
     * sources that its contract's own public fields name. So it does both with a command or an RPC, and does not publish an
     * event that is there only as part of a subscription.
     */
    public AsyncApi service(String name) {
        return new AsyncApi(
                contract, info, new ServiceRoles(Objects.toString(name, ""), roles().publishes(), roles().handles()));
    }

    /** The service publishes or calls only these routes, given by the names of their fields. An unknown name makes the export an Err. */
    public AsyncApi publishes(String... routes) {
        return new AsyncApi(contract, info, new ServiceRoles(roles().name(), names(routes), roles().handles()));
    }

    /** The service handles only these sources, given by the names of their fields or their queues. */
    public AsyncApi handles(String... sources) {
        return new AsyncApi(contract, info, new ServiceRoles(roles().name(), roles().publishes(), names(sources)));
    }

    private ServiceRoles roles() {
        return service == null ? new ServiceRoles("", null, null) : service;
    }

    private static List<String> names(String @Nullable [] given) {
        return given == null
                ? List.of("null")
                : Stream.of(given).map(String::valueOf).toList();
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

    /** Gives a comparison the document as it would be read back from a file. */
    Result<List<Change>, ContractError> compared(
            BiFunction<ExportedDocument, Topology, Result<List<Finding>, ContractError>> comparison) {
        return document()
                .flatMap(tree -> ExportedDocument.read(DocumentFormats.bytes(tree))
                        .mapErr(why -> ContractError.of(List.of(Problem.of(contract.name(), "its document " + why))))
                        .flatMap(document -> compare(document, comparison)))
                .map(findings -> findings.stream()
                        .map(finding -> new Change(finding, false))
                        .toList());
    }

    private Result<List<Finding>, ContractError> compare(
            ExportedDocument document,
            BiFunction<ExportedDocument, Topology, Result<List<Finding>, ContractError>> comparison) {
        try {
            return comparison.apply(document, contract.check().getOrThrow());
        } catch (UnreadableDocument schemaOfAFormat) {
            return Result.err(ContractError.of(List.of(schemaOfAFormat.problem())));
        }
    }

    private Result<JsonNode, ContractError> document() {
        return contract.check().flatMap(topology -> {
            List<Problem> problems = new ArrayList<>(info.problems());
            if (service != null) {
                problems.addAll(service.problems(topology));
            }
            return problems.isEmpty()
                    ? Result.ok(AsyncApiExporter.document(topology, info, service))
                    : Result.err(ContractError.of(problems));
        });
    }
}
