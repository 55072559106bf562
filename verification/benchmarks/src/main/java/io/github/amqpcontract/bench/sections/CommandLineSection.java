package io.github.amqpcontract.bench.sections;

import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Retry;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.ChildJvm;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.peers.Order;
import io.github.amqpcontract.cli.Main;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.springframework.util.FileSystemUtils;

/** The command line on large contracts, from the start of its JVM to its end. */
public final class CommandLineSection {
    private CommandLineSection() {}

    /** Events are on ten topic exchanges, with a queue for every five. The generated contracts call this. */
    public static Subscription<Order> subscription(int number) {
        return Event.of(Exchange.topic("shop-" + number % 10), "order.{currency}.step-" + number, Order.class)
                .consumedBy(Queue.quorum("service-" + number / 5)
                        .retry(Retry.ttlBackoff())
                        .deadLetterQueue());
    }

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## The command line");
        var table = new MarkdownTable("Seconds, in one run", List.of("check", "asyncapi", "diff", "diagram"));
        // A class's initializer has no room for many more fields.
        for (int routes : List.of(100, 1_000, 5_000)) {
            String row = String.format(Locale.ROOT, "%,d routes", routes);
            if (bench.settings().wantsRow(row)) {
                Path folder = Files.createTempDirectory("amqp-bench-");
                try {
                    compileContract(folder, routes);
                    table.row(row, timeCommands(folder));
                } finally {
                    FileSystemUtils.deleteRecursively(folder);
                }
            }
        }
        bench.print(table);
    }

    private static void compileContract(Path folder, int routes) throws IOException {
        String field = "public static final %s<?> STEP_%d = %s.subscription(%2$d);";
        Path source = Files.writeString(
                folder.resolve("Shop.java"),
                IntStream.range(0, routes)
                        .mapToObj(number -> field.formatted(
                                Subscription.class.getName(), number, CommandLineSection.class.getName()))
                        .collect(Collectors.joining("\n", "public class Shop {", "}")));
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()) != 0) {
            throw new IOException("The generated contract does not compile.");
        }
    }

    private static List<String> timeCommands(Path folder) throws IOException, InterruptedException {
        Path export = folder.resolve("shop.json");
        return List.of(
                seconds(folder, Redirect.DISCARD, "check", "Shop"),
                seconds(folder, Redirect.to(export.toFile()), "asyncapi", "Shop"),
                seconds(folder, Redirect.DISCARD, "diff", export.toString(), "Shop"),
                seconds(folder, Redirect.DISCARD, "diagram", "Shop"));
    }

    private static String seconds(Path classes, Redirect output, String... arguments)
            throws IOException, InterruptedException {
        String classPath = System.getProperty("java.class.path") + File.pathSeparator + classes;
        long start = System.nanoTime();
        int exit = ChildJvm.of(classPath, Main.class, arguments)
                .redirectOutput(output)
                .start()
                .waitFor();
        if (exit != 0) {
            throw new IllegalStateException("The command " + arguments[0] + " exited with " + exit + ".");
        }
        return MarkdownTable.number((System.nanoTime() - start) / 1e9);
    }
}
