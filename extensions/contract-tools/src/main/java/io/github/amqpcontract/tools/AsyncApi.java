package io.github.amqpcontract.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Part;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.document.AsyncApiExporter;
import io.github.amqpcontract.tools.document.DocumentFormats;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A contract as an AsyncAPI 3.1 document. One contract gives the same text on every run and machine. Immutable. */
public final class AsyncApi {
    private final Contract contract;
    private final String title;
    private final String version;

    private AsyncApi(Contract contract, String title, String version) {
        this.contract = contract;
        this.title = title;
        this.version = version;
    }

    public static AsyncApi of(Contract contract) {
        Contract given = orBroken(contract);
        return new AsyncApi(given, given.name(), "1.0.0");
    }

    /** The document's title. By default, and for null, the contract's name. */
    public AsyncApi title(@Nullable String title) {
        return new AsyncApi(contract, Objects.requireNonNullElse(title, contract.name()), version);
    }

    /** The version of your API. By default, and for null, {@code 1.0.0}. */
    public AsyncApi version(@Nullable String version) {
        return new AsyncApi(contract, title, Objects.requireNonNullElse(version, "1.0.0"));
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
        return contract.check().map(topology -> AsyncApiExporter.document(topology, title, version));
    }
}
