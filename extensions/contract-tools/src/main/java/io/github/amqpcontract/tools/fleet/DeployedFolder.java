package io.github.amqpcontract.tools.fleet;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.document.ExportedDocument;
import io.github.amqpcontract.tools.document.PrintableText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the folder in which each deploy records itself. */
public final class DeployedFolder {
    private DeployedFolder() {}

    /** Only hidden files and Markdown are passed over. An Err has one line for each other file that records no service. */
    public static Result<List<DeployedService>, String> read(Path folder) {
        List<Path> files;
        try (Stream<Path> listed = Files.list(folder)) {
            files = listed.filter(file -> !String.valueOf(file.getFileName()).matches("(?is)\\..*|.*\\.md"))
                    .sorted()
                    .toList();
        } catch (NoSuchFileException | NotDirectoryException e) {
            return Result.err(PrintableText.line(
                    folder + " is no folder. Give the one in which your deploys record themselves."));
        } catch (IOException | UncheckedIOException e) {
            return Result.err(PrintableText.line(folder + " cannot be read: " + e));
        }
        List<DeployedService> services = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (Path file : files) {
            Result<DeployedService, String> service =
                    ExportedDocument.read(file).flatMap(DeployedFolder::service);
            if (service instanceof Result.Ok<DeployedService, String> read) {
                services.add(read.value());
            } else {
                problems.add(PrintableText.line(
                        file + " " + service.match(unused -> "", why -> why, cause -> "cannot be read: " + cause)));
            }
        }
        return problems.isEmpty() ? Result.ok(services) : Result.err(String.join("\n", problems));
    }

    private static Result<DeployedService, String> service(ExportedDocument document) {
        return document.service()
                .map(entry -> Result.<DeployedService, String>ok(new DeployedService(document, entry)))
                .orElseGet(() -> Result.err("names no service. Export it with --service."));
    }
}
