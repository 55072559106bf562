package io.github.amqpcontract.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BaselineTest {
    /** As release 0.1.0 wrote it. Never regenerate it: it stands for the documents that users have stored. */
    private static final Path FORMAT_1 = Path.of("src/test/resources/format-1.json");

    @TempDir
    Path folder;

    @Test
    void readsTheFirstFormatAndFindsRealChangesAgainstIt() {
        Baseline stored = Baseline.read(FORMAT_1).getOrThrow();

        assertThat(stored.diff(ShopContract.CONTRACT).getOrThrow()).isEmpty();
        assertThat(stored.diff(Contract.of(ShopContract.BILL, ShopContract.SHIP))
                        .getOrThrow())
                .extracting(Diffs::brief)
                .containsExactly("route-removed QUOTE: old callers");
    }

    static Stream<Named<byte[]>> savedByOtherTools() throws IOException {
        String json = Files.readString(FORMAT_1);
        String yaml = AsyncApi.of(ShopContract.CONTRACT).yaml().getOrThrow();
        ObjectMapper sorting = new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);
        return Stream.of(
                named("byte-order mark and CRLF", ("\ufeff" + json.replace("\n", "\r\n")).getBytes(UTF_8)),
                named("PowerShell's UTF-16", ("\ufeff" + json).getBytes(UTF_16LE)),
                named("tabs", json.replace("  ", "\t").getBytes(UTF_8)),
                named("minified and sorted", sorting.writeValueAsBytes(sorting.readValue(json, Object.class))),
                named(
                        "numbers respelled",
                        json.replaceAll("(\": \\d+)(,?\n)", "$1.0$2").getBytes(UTF_8)),
                named(
                        "a later release's field",
                        json.replace("\"formatVersion\"", "\"more\": 1, \"formatVersion\"")
                                .getBytes(UTF_8)),
                named("YAML", yaml.getBytes(UTF_8)),
                named(
                        "YAML with a mark, a comment and CRLF",
                        ("\ufeff# v1\n---\n" + yaml).replace("\n", "\r\n").getBytes(UTF_8)),
                named(
                        "YAML with anchors",
                        yaml.replaceFirst("type: \"string\"", "type: &text string")
                                .replace("type: \"string\"", "type: *text")
                                .getBytes(UTF_8)),
                named("converted to YAML", new YAMLMapper().writeValueAsBytes(sorting.readTree(json))));
    }

    @ParameterizedTest
    @MethodSource
    void savedByOtherTools(byte[] saved) throws IOException {
        assertThat(read(saved).getOrThrow().diff(ShopContract.CONTRACT).getOrThrow())
                .isEmpty();
    }

    @Test
    void saysWhyItCannotUseAFile() throws IOException {
        String json = Files.readString(FORMAT_1);

        assertThat(problem("")).contains("old.json is empty");
        assertThat(problem(json.substring(0, 500))).contains("is not valid JSON at line");
        assertThat(problem("a: [")).contains("is not valid YAML");
        assertThat(problem("{\"asyncapi\": \"3.1.0\"}")).contains("has no x-amqp-contract.formatVersion");
        assertThat(problem(json.replace("\"formatVersion\": 1", "\"formatVersion\": 2")))
                .contains("format version 2", "Upgrade");
        assertThat(problem(json.replace("\"receivers\"", "\"gone\"")))
                .contains("is damaged: x-amqp-contract.routes[0].receivers");
        assertThat(problem(json.replace("#/components/schemas/Ship", "#/nowhere")))
                .contains("is damaged", "refers to #/nowhere, where there is nothing");
        assertThat(read(json.getBytes(ISO_8859_1)).toString()).contains("is not UTF-8");
        assertThat(read(new byte[(32 << 20) + 1]).toString()).contains("over the limit of 32 MiB");
        assertThat(Baseline.read(folder.resolve("none.json")).toString()).contains("none.json does not exist");
    }

    private String problem(String text) throws IOException {
        return read(text.getBytes(UTF_8)).match(ok -> "read", error -> error, Throwable::toString);
    }

    private Result<Baseline, String> read(byte[] bytes) throws IOException {
        return Baseline.read(Files.write(folder.resolve("old.json"), bytes));
    }
}
