package io.github.amqpcontract.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plants one change at a time in a small library. */
class CompatibilityCheckTest {
    private static final Map<String, String> LIBRARY = Map.of(
            "module-info.java", "module lib { exports api; exports inner to friend; }",
            "inner/Gear.java", "package inner; public class Gear { public void turn() {} }",
            "api/Hook.java", "package api; public interface Hook { void run(); }",
            "api/Port.java", "package api; /** Not for\n * implementing. */ public interface Port { void open(); }",
            "api/Secret.java", "package api; /** @hidden */ public class Secret { public void tell() {} }",
            "api/Spare.java", "package api; public class Spare { public int total; public void fit() {} }",
            "api/Receipt.java", "package api; public class Receipt { public void print() {} public void fold() {} }",
            "api/Till.java", """
                    package api;
                    public class Till {
                        public Till() {}
                        /** @hidden */ protected Till(inner.Gear gear) {}
                        Till(long serial) {}
                        public int total() { return 0; }
                        public void add(String item) {}
                        /** @hidden */ public <T extends Number> void add(T code) {}
                        /** @hidden */ public void load(java.util.Map.Entry<String, ?> entry, int... more) {}
                        public Receipt pay() { return null; }
                        public void oil() {}
                        public static final int SIZE = 1;
                        public static class Drawer { public void shut() {} }
                    }
                    """);

    private static final String README = """
            Make a till with `new Till()`. It has a `SIZE`, a `Till.Drawer` and a `Port`, and takes a `Hook`. It needs no oil.

            ```java
            till.add("tea");
            till.load(entry, till.total());
            till.pay().print();
            ```
            """;

    @TempDir
    Path folder;

    private Path checkout(String name, String from, String to, String... modules) throws IOException {
        Path root = Files.createDirectories(folder.resolve(name));
        Files.writeString(
                root.resolve("pom.xml"),
                "<project><packaging>pom</packaging><modules><module>" + String.join("</module><module>", modules)
                        + "</module></modules></project>");
        Files.writeString(root.resolve("README.md"), README);
        Path docs = Files.createDirectories(root.resolve("docs"));
        Files.writeString(docs.resolve("ports.md"), "Call `open()` on it.");
        Files.writeString(docs.resolve("architecture.md"), "A `Spare` has `fit()`.");
        for (String module : modules) {
            Map<String, String> sources = new TreeMap<>(
                    module.equals("lib")
                            ? LIBRARY
                            : Map.of(
                                    "module-info.java",
                                    "module more { exports more; }",
                                    "more/Selection.java",
                                    "package more; public class Selection { public void limit() {} }"));
            sources.replaceAll((file, text) -> text.replace(from, to));
            build(root.resolve(module), sources);
        }
        return root;
    }

    private static void build(Path module, Map<String, String> sources) throws IOException {
        String classes = module.resolve("target/classes").toString();
        List<String> arguments = new ArrayList<>(List.of("-d", classes, "-proc:none", "-Xlint:-module"));
        for (var source : sources.entrySet()) {
            Path file = module.resolve("src/main/java").resolve(source.getKey());
            Files.createDirectories(file.getParent());
            arguments.add(Files.writeString(file, source.getValue()).toString());
        }
        Path pom = Files.writeString(
                module.resolve("pom.xml"),
                "<project><artifactId>" + module.getFileName() + "</artifactId><version>1</version></project>");
        run("javac", arguments.toArray(String[]::new));
        run("jar", "--create", "--file", PomFile.read(pom).jar().toString(), "-C", classes, ".");
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private List<String> breaksAfter(String from, String to) throws IOException {
        assertThat(LIBRARY.values()).anyMatch(text -> text.contains(from));
        return CompatibilityCheck.breaks(checkout("old", "", "", "lib"), checkout("new", from, to, "lib"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            add(String item)  | put(String item)                 | api.Till#add(String): method removed
            int total         | long total                       | api.Till#total(): method return type changed
            total()           | total() throws Exception         | api.Till#total(): method now throws checked exception
            public int total  | /** @hidden */ public int total  | api.Till#total(): no longer API
            public Till()     | Till()                           | api.Till#<init>(): constructor less accessible
            public Till()     | public Till(int size)            | api.Till#<init>(): constructor removed
            SIZE              | COUNT                            | api.Till#SIZE: field removed
            class Drawer      | class Tray                       | api.Till$Drawer: class removed
            void run();       | void run(); void stop();         | api.Hook#stop(): method added to interface
            void run();       | void go();                       | api.Hook#run(): method removed
            print()           | show()                           | api.Receipt#print(): method removed
            void open();      | void unlock();                   | api.Port#open(): method removed
            exports api;      | exports api to friend;           | api.Till: no longer API
            """)
    void namesABreak(String from, String to, String report) throws IOException {
        assertThat(breaksAfter(from, to)).contains(report);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            turn()            | spin()
            oil()             | grease()
            fold()            | tear()
            public class Spare | class Spare
            tell()            | whisper()
            Till(long serial) | Till(String serial)
            add(T code)       | scan(T code)
            void load(        | void fill(
            inner.Gear gear   | inner.Gear gear, int teeth
            void open();      | void open(); void close();
            void run();       | void run(); default void stop() {}
            void shut() {}    | void shut() {} public void lock() {}
            """)
    void allowsAdditionsAndChangesToWhatTheUserDocsDoNotShow(String from, String to) throws IOException {
        assertThat(breaksAfter(from, to)).isEmpty();
    }

    @Test
    void passesOnlyTheBreaksThatANewEntryOfTheChangelogNames() throws IOException {
        Path old = checkout("old", "", "", "lib");
        Path renamed = checkout("renamed", "int total", "int sum", "lib");
        Path changelog = renamed.resolve("CHANGELOG.md");
        Files.writeString(old.resolve("CHANGELOG.md"), "- `Till.total` counts cents.\n");

        for (String entry :
                List.of("- `Till.total()` is gone.", "- `total` of\n  `Till` is gone.", "`Till#total` is gone.")) {
            Files.writeString(changelog, "# Changelog\n\n" + entry + "\n");
            assertThat(CompatibilityCheck.breaks(old, renamed)).as(entry).isEmpty();
        }
        for (String entries : List.of(
                "- `Till.total` counts cents.",
                "- The total of a `Till` is gone.",
                "- `Till` is quicker.\n- `total` is gone from `Spare`.")) {
            Files.writeString(changelog, entries + "\n");
            assertThat(CompatibilityCheck.breaks(old, renamed))
                    .as(entries)
                    .containsExactly("api.Till#total(): method removed");
        }
    }

    @Test
    void namingAMemberDoesNotPassTheRemovalOfItsType() throws IOException {
        Path old = checkout("old", "", "", "lib");
        Path renamed = checkout("renamed", "class Drawer", "class Tray", "lib");

        Files.writeString(renamed.resolve("CHANGELOG.md"), "- `Till.Drawer.shut` is quieter.");
        assertThat(CompatibilityCheck.breaks(old, renamed)).containsExactly("api.Till$Drawer: class removed");
        Files.writeString(renamed.resolve("CHANGELOG.md"), "- `Till.Drawer` is now `Till.Tray`.");
        assertThat(CompatibilityCheck.breaks(old, renamed)).isEmpty();
    }

    @Test
    void aNameThatAlwaysStaysNeedsNoPage() throws IOException {
        Path old = checkout("old", "", "", "more");
        Path renamed = checkout("renamed", "limit", "cap", "more");

        assertThat(CompatibilityCheck.breaks(old, renamed)).containsExactly("more.Selection#limit(): method removed");
    }

    @Test
    void aModuleMayComeButNotGo() throws IOException {
        Path one = checkout("one", "", "", "lib");
        Path two = checkout("two", "", "", "lib", "more");

        assertThat(CompatibilityCheck.breaks(one, two)).isEmpty();
        assertThat(CompatibilityCheck.breaks(two, one)).contains("more: module removed");
    }
}
