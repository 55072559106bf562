package io.github.amqpcontract.soak.migration;

import io.github.amqpcontract.client.Connections;
import io.github.amqpcontract.migrate.Migration;
import io.github.amqpcontract.soak.child.ChildRuntime;
import io.github.amqpcontract.tools.ManagementApi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A process that migrates, and halts as {@code kill -9} would at the first kind of step at which no run has halted before. */
final class MigrateProcess {
    private MigrateProcess() {}

    /** Arguments: the release, the broker's URI, the management URL, the folder of steps halted at, whether to retire, and whether to halt. */
    public static void main(String[] arguments) {
        Path halts = Path.of(arguments[3]);
        Migration migration = Migration.of(
                        new Release(Integer.parseInt(arguments[0])).contract(),
                        Connections.builder().uri(arguments[1]).build(),
                        ManagementApi.at(arguments[2]))
                .onProgress(line -> show(line, halts, Boolean.parseBoolean(arguments[5])));
        var result = (Boolean.parseBoolean(arguments[4]) ? migration.retire() : migration).run();
        System.err.println(result.isOk() ? "Done." : "Not done: " + result);
        System.exit(result.isOk() ? 0 : 1);
    }

    private static void show(String line, Path halts, boolean mayHalt) {
        System.err.println(line);
        Path step = halts.resolve(line.substring(0, line.indexOf(' ')));
        if (mayHalt && !Files.exists(step)) {
            try {
                Files.createFile(step);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Runtime.getRuntime().halt(ChildRuntime.HALTED);
        }
    }
}
