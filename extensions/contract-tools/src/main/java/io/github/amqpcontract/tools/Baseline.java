package io.github.amqpcontract.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.diff.ContractDiff;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.PrintableText;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The {@link AsyncApi} document of a released contract, against which the next one is checked. Immutable. */
public final class Baseline {
    private final ExportedDocument document;

    private Baseline(ExportedDocument document) {
        this.document = document;
    }

    /** Reads JSON or YAML of up to 32 MiB, exported by this or any earlier release. An Err says why it cannot. */
    @CheckReturnValue
    public static Result<Baseline, String> read(Path file) {
        if (file == null) {
            return Result.err("The baseline's path is null.");
        }
        return named(file.toString(), ExportedDocument.read(file));
    }

    /** As {@link #read(Path)}, from the document's text. */
    @CheckReturnValue
    public static Result<Baseline, String> parse(String text) {
        return named(
                "The baseline", ExportedDocument.read(Objects.toString(text, "").getBytes(UTF_8)));
    }

    private static Result<Baseline, String> named(String name, Result<ExportedDocument, String> document) {
        return document.map(Baseline::new).mapErr(problem -> PrintableText.line(name + " " + problem));
    }

    /**
     * What deploying this contract beside the baseline's would break or put at risk, the breaking changes first. Changes
     * that harm nobody are left out. An Err means that the contract fails its check.
     */
    @CheckReturnValue
    public Result<List<Change>, ContractError> diff(Contract contract) {
        return AsyncApi.orBroken(contract)
                .check()
                .flatMap(topology -> AsyncApi.of(contract)
                        .json()
                        .map(json ->
                                ContractDiff.between(document, parse(json).getOrThrow().document, topology).stream()
                                        .map(Change::new)
                                        .toList()));
    }
}
