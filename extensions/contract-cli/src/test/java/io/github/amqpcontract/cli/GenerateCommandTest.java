package io.github.amqpcontract.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenerateCommandTest {
    private static final String DOCUMENT =
            "asyncapi: 3.0.0\nchannels: {jobs: {address: jobs, messages: {job: {payload: {properties: {id: %s}}}}}}";

    @TempDir
    Path folder;

    @Test
    void itWritesTheClassInItsPackageAndPrintsTheNotes() throws Exception {
        CommandRun run = generate("{type: string}");

        assertThat(run.code()).as(run.err()).isZero();
        assertThat(run.out()).contains("note  #/channels/jobs: It names no exchange", "Jobs.java, with 1 note");
        assertThat(folder.resolve("src/com/example/Jobs.java"))
                .content()
                .contains("package com.example;", "record Job(Optional<String> id)");
    }

    @Test
    void whatItCannotExpressExitsWithTwoAndWritesNothingUnlessThePartIsWanted() throws Exception {
        CommandRun plain = generate("{not: {}}");
        CommandRun json = generate("{not: {}}", "--json");

        assertThat(List.of(plain.code(), json.code())).containsOnly(2);
        assertThat(plain.err()).contains("/properties/id/not");
        assertThat(json.json().at("/problems/0/where").asText()).endsWith("/properties/id/not");
        assertThat(folder.resolve("src")).doesNotExist();
        assertThat(Path.of(generate("{not: {}}", "--json", "--partial")
                        .json()
                        .path("file")
                        .asText()))
                .exists();
    }

    private CommandRun generate(String schema, String... options) throws IOException {
        Path document = Files.writeString(folder.resolve("api.yaml"), DOCUMENT.formatted(schema));
        return CommandRun.of(Stream.concat(
                        Stream.of(
                                "generate",
                                document.toString(),
                                "--package",
                                "com.example",
                                "--name",
                                "Jobs",
                                "--output",
                                folder.resolve("src").toString()),
                        Stream.of(options))
                .toArray(String[]::new));
    }
}
