package io.github.amqpcontract.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Topology;
import io.github.amqpcontract.tools.diff.ContractDiff;
import io.github.amqpcontract.tools.diff.Finding;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.PrintableText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The {@link AsyncApi} documents of one or more released contracts, against which the next one is checked. Immutable. */
public final class Baseline {
    private record Release(String name, ExportedDocument document, boolean running) {}

    private final List<Release> releases;

    private Baseline(List<Release> releases) {
        this.releases = releases;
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
        return document.map(read -> new Baseline(List.of(new Release(name, read, true))))
                .mapErr(problem -> PrintableText.line(name + " " + problem));
    }

    /** The releases of both. A null is a baseline with none, and makes {@link #diff} an Err. */
    public Baseline and(Baseline other) {
        return other == null || other.releases.isEmpty() || releases.isEmpty()
                ? new Baseline(List.of())
                : new Baseline(Stream.concat(releases.stream(), other.releases.stream())
                        .toList());
    }

    /**
     * The same releases, as ones that no longer run. Streams, delays, dead letters and workflows may still hold what they wrote,
     * so {@link #diff} asks only whether the new contract can read that.
     */
    public Baseline stored() {
        return new Baseline(releases.stream()
                .map(release -> new Release(release.name, release.document, false))
                .toList());
    }

    /**
     * What deploying this contract beside the baseline's would break or put at risk, the breaking changes first. Changes
     * that harm nobody are left out. An Err means that the contract fails its check.
     */
    @CheckReturnValue
    public Result<List<Change>, ContractError> diff(Contract contract) {
        if (releases.isEmpty()) {
            return Result.err(ContractError.of(List.of(Problem.of("Baseline.and", "the other baseline is null."))));
        }
        return AsyncApi.of(contract).compared((current, topology) -> Result.ok(findings(current, topology)));
    }

    private List<Finding> findings(ExportedDocument current, Topology topology) {
        Map<Finding, List<String>> found = new LinkedHashMap<>();
        for (Release release : releases) {
            List<Finding> findings = release.running
                    ? ContractDiff.between(release.document, current, topology)
                    : ContractDiff.ofStored(release.document, current);
            findings.forEach(finding ->
                    found.computeIfAbsent(finding, unused -> new ArrayList<>()).add(release.name));
        }
        return Finding.ordered(found.entrySet().stream()
                .map(entry -> releases.size() == 1
                        ? entry.getKey()
                        : entry.getKey().advising("Found against " + String.join(" and ", entry.getValue()) + "."))
                .toList());
    }
}
