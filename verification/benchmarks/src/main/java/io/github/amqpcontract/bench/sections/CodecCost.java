package io.github.amqpcontract.bench.sections;

import com.sun.management.ThreadMXBean;
import io.github.amqpcontract.bench.codec.CodecWork;
import io.github.amqpcontract.bench.codec.OrderKind;
import io.github.amqpcontract.bench.measure.BenchEnvironment;
import io.github.amqpcontract.bench.measure.BenchSettings;
import io.github.amqpcontract.bench.measure.MarkdownTable;
import io.github.amqpcontract.bench.measure.MedianAndRange;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decoding and encoding beside Jackson alone, which validates nothing. It counts the thread's CPU time, in short rounds
 * that take turns, so that a busy machine slows both alike. Each side has its own copy of Jackson's classes, because the
 * JVM compiles shared code for whoever has used it.
 */
public final class CodecCost {
    private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int BYTES_PER_ROUND = 4_000_000;
    private static final int WARM_UP_ROUNDS = 12;

    private record Cost(double nanos, double bytes) {}

    private record Round(Cost ours, Cost jacksons) {}

    private record Row(
            String name, double floor, int calls, Callable<?> ours, Callable<?> jacksons, List<Round> rounds) {}

    /** Keeps each result from being optimised away. */
    static volatile @Nullable Object result;

    private CodecCost() {}

    public static void run(BenchEnvironment bench) throws Exception {
        bench.print("## Encoding, decoding and validation");
        bench.print(measure(bench.settings()));
    }

    public static MarkdownTable measure(BenchSettings settings) throws Exception {
        try (URLClassLoader ours = ownClasses();
                URLClassLoader jacksons = ownClasses()) {
            List<Row> rows = rows(settings, ours, jacksons);
            for (int round = -WARM_UP_ROUNDS; round < settings.rounds(); round++) {
                for (Row row : rows) {
                    Round both = new Round(cost(row.ours(), row.calls()), cost(row.jacksons(), row.calls()));
                    if (round >= 0) {
                        row.rounds().add(both);
                    }
                }
            }
            return table(rows);
        }
    }

    private static List<Row> rows(BenchSettings settings, ClassLoader ours, ClassLoader jacksons)
            throws ReflectiveOperationException {
        List<Row> rows = new ArrayList<>();
        for (boolean encode : List.of(false, true)) {
            for (OrderKind kind : OrderKind.values()) {
                for (boolean large : List.of(false, true)) {
                    byte[] body = kind.body(large);
                    String name = (encode ? "Encode " : "Decode ") + kind.title + ", "
                            + (large ? "64 KiB" : body.length + " bytes");
                    if (settings.wantsRow(name)) {
                        rows.add(new Row(
                                name,
                                !encode && kind.isPlainRecord() ? 1.1 : 1.0,
                                settings.scaled(BYTES_PER_ROUND / body.length),
                                work(ours, "ours", kind, body, encode),
                                work(jacksons, "jacksons", kind, body, encode),
                                new ArrayList<>()));
                    }
                }
            }
        }
        return rows;
    }

    private static URLClassLoader ownClasses() throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    private static Callable<?> work(ClassLoader loader, String side, OrderKind kind, byte[] body, boolean encode)
            throws ReflectiveOperationException {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        // Kotlin's reader of metadata and the validator look for their parts there.
        thread.setContextClassLoader(loader);
        try {
            return (Callable<?>) loader.loadClass(CodecWork.class.getName())
                    .getMethod(side, String.class, byte[].class, boolean.class)
                    .invoke(null, kind.className, body, encode);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static Cost cost(Callable<?> work, int calls) throws Exception {
        long bytes = THREAD.getCurrentThreadAllocatedBytes();
        long nanos = THREAD.getCurrentThreadCpuTime();
        for (int i = 0; i < calls; i++) {
            result = work.call();
        }
        return new Cost(
                (THREAD.getCurrentThreadCpuTime() - nanos) / (double) calls,
                (THREAD.getCurrentThreadAllocatedBytes() - bytes) / (double) calls);
    }

    private static MarkdownTable table(List<Row> rows) {
        var table = new MarkdownTable(
                "One order",
                List.of("Ours, ns", "Jackson, ns", "Rate ÷ Jackson's", "Floor", "Ours, bytes", "Jackson, bytes"));
        for (Row row : rows) {
            var ratio = MedianAndRange.of(
                    row.rounds(),
                    round -> round.jacksons().nanos() / round.ours().nanos());
            table.row(
                    row.name(),
                    List.of(
                            median(row, round -> round.ours().nanos()),
                            median(row, round -> round.jacksons().nanos()),
                            ratio,
                            row.floor() + (ratio.median() < row.floor() ? ", missed" : ""),
                            median(row, round -> round.ours().bytes()),
                            median(row, round -> round.jacksons().bytes())));
        }
        return table;
    }

    private static String median(Row row, ToDoubleFunction<Round> figure) {
        return MarkdownTable.number(MedianAndRange.of(row.rounds(), figure).median());
    }
}
