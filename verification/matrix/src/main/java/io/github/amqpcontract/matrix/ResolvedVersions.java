package io.github.amqpcontract.matrix;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The versions of the libraries that matter to us, read from the names of the jars on a class path. */
record ResolvedVersions(List<String> versions) {
    private static final List<Map.Entry<String, String>> LIBRARY_JARS = List.of(
            Map.entry("boot", "spring-boot"),
            Map.entry("amqp-client", "amqp-client"),
            Map.entry("jackson", "jackson-datatype-jsr310"),
            Map.entry("validator", "hibernate-validator"),
            Map.entry("slf4j", "slf4j-api"),
            Map.entry("vavr", "vavr"),
            Map.entry("junit", "junit-jupiter-api"),
            Map.entry("kotlin", "kotlin-stdlib"),
            Map.entry("lombok", "lombok"));

    static ResolvedVersions of(String classPath) {
        return new ResolvedVersions(LIBRARY_JARS.stream()
                .flatMap(library -> Pattern.compile("[/\\\\]" + library.getValue() + "-(\\d[\\w.]*)\\.jar")
                        .matcher(classPath)
                        .results()
                        .map(jar -> library.getKey() + "=" + jar.group(1)))
                .distinct()
                .toList());
    }

    /** Whether {@code library=version} was resolved. A version such as 2.17 stands for each of its patches. */
    boolean has(String wanted) {
        return versions.stream().anyMatch(version -> (version + ".").startsWith(wanted + "."));
    }

    @Override
    public String toString() {
        return String.join(" ", versions);
    }
}
