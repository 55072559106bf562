package io.github.amqpcontract.bench.measure;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.ObjectName;

/** A reading of the counters of this whole JVM, collector and compiler included, of the broker, and of any database. */
record ResourceCounters(
        long cpuNanos, long allocatedBytes, double writes, long brokerCpuNanos, Map<Long, Long> databaseCpuNanos) {
    private static final Pattern DATABASE = Pattern.compile(".*/(postgres|mysqld|mariadbd)");
    private static final Path IO_COUNTERS = Path.of("/proc/self/io");

    static ResourceCounters read(ProcessHandle broker) throws JMException, IOException {
        // By name, as Java 17 has it only from update 9. Unlike a sum over threads, it counts those that have ended.
        Object allocated = ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME), "TotalThreadAllocatedBytes");
        return new ResourceCounters(
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime(),
                (Long) allocated,
                writeCalls(),
                cpuNanos(broker),
                ProcessHandle.current()
                        .descendants()
                        .filter(process -> DATABASE.matcher(
                                        process.info().command().orElse(""))
                                .matches())
                        .collect(Collectors.toMap(ProcessHandle::pid, ResourceCounters::cpuNanos)));
    }

    private static long cpuNanos(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
    }

    private static double writeCalls() throws IOException {
        if (!Files.exists(IO_COUNTERS)) {
            return Double.NaN;
        }
        var counters = new Properties();
        try (var lines = Files.newBufferedReader(IO_COUNTERS)) {
            counters.load(lines);
        }
        return Double.parseDouble(counters.getProperty("syscw"));
    }

    RoundSample since(ResourceCounters before, int messages, long nanos) {
        return new RoundSample(
                messages * 1e9 / nanos,
                (cpuNanos - before.cpuNanos) / 1e3 / messages,
                (double) (allocatedBytes - before.allocatedBytes) / messages,
                (writes - before.writes) / messages,
                (brokerCpuNanos - before.brokerCpuNanos) / 1e3 / messages,
                databaseCpuNanos.entrySet().stream()
                                .mapToLong(process ->
                                        process.getValue() - before.databaseCpuNanos.getOrDefault(process.getKey(), 0L))
                                .sum()
                        / 1e3
                        / messages);
    }
}
