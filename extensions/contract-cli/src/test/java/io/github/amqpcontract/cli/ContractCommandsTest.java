package io.github.amqpcontract.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contracts are compiled here, so that only --classpath can find them. */
class ContractCommandsTest {
    private static final String SOURCE = """
            package shop;
            import io.github.amqpcontract.*;
            import jakarta.validation.constraints.*;
            import java.util.Optional;
            public class Shop {
                static final Exchange ORDERS = Exchange.topic("orders");
                static final Queue WORK = Queue.quorum("shipping").dropPoison();

                public static class Released {
                    static { if (Boolean.getBoolean("noisy")) System.out.println("loading"); }
                    record Ship(@Size(max = 9) @Pattern(regexp = "I+") @NotBlank String id, java.util.UUID key) {
                        public int getB() { return 1; }
                        public int getA() { return 1; }
                    }
                    public static final Command<Ship> SHIP = Command.of(ORDERS, "ship", WORK, Ship.class).summary("größe");
                }
                public static class Looser {
                    record Send(@Pattern(regexp = "I+") @NotBlank String id, java.util.UUID key, Optional<String> note) {}
                    public static final Command<Send> SEND = Command.of(ORDERS, "ship", WORK, Send.class);
                }
                public static class Breaking {
                    record Ship(int id, java.util.UUID key) {}
                    public static final Command<Ship> SHIP = Command.of(ORDERS, "ship", WORK, Ship.class);
                }
                public static class Broken {
                    record Ship(Runnable id) {}
                    public static final Command<Ship> SHIP = Command.of(ORDERS, "ship", Queue.quorum("a\\u001b[2J"), Ship.class);
                }
            }
            """;

    @TempDir
    static Path folder;

    private static String classes;
    private static String old;

    @BeforeAll
    static void compileAndRelease() throws IOException {
        classes = folder.resolve("classes with a space").toString();
        Path source = Files.writeString(folder.resolve("Shop.java"), SOURCE);
        tool(
                "javac",
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes,
                source.toString());
        old = Files.writeString(
                        folder.resolve("old.json"),
                        run("asyncapi", "shop.Shop$Released").out())
                .toString();
    }

    @Test
    void checkPassesWithWarningsUnlessStrict() throws IOException {
        CommandRun run = run("check", "shop.Shop$Released");

        assertThat(run).isEqualTo(new CommandRun(0, """
                warning  Released.SHIP: queue "shipping" says dropPoison(), so a message that fails is discarded.
                Released: 0 problems, 1 warning
                """, ""));
        CommandRun strict = run("check", "shop.Shop$Released", "--strict", "--json");
        assertThat(strict.code()).isOne();
        assertThat(strict.json().at("/warnings/0/field").asText()).isEqualTo("Released.SHIP");
    }

    @Test
    void checkListsEveryProblemAsAFinding() throws IOException {
        CommandRun text = run("check", "shop.Shop$Broken");
        CommandRun json = run("check", "--json", "shop.Shop$Broken");

        assertThat(text.code()).isOne();
        assertThat(text.out())
                .contains("cannot be rebuilt from JSON", "nowhere to put a failed message", "a\\u001b[2J");
        assertThat(json.json().get("problems").size())
                .isEqualTo(text.out().lines().count() - 1);
        assertThat(text.out() + json.out()).doesNotContain("\u001b");
    }

    @Test
    void aBrokenContractIsAFindingForEveryCommandAndLeavesStdoutEmpty() {
        for (CommandRun run : List.of(
                run("asyncapi", "shop.Shop$Broken"),
                run("diagram", "shop.Shop$Broken"),
                run("diff", old, "shop.Shop$Broken"))) {
            assertThat(run.code()).isOne();
            assertThat(run.out()).isEmpty();
            assertThat(run.err()).contains("Broken.SHIP");
        }
    }

    @Test
    void diffNamesABreakingChangeAndWhomItBreaks() throws IOException {
        assertThat(run("diff", old, "shop.Shop$Breaking")).isEqualTo(new CommandRun(1, """
                breaking  SHIP id: changed from string to integer (int32). Breaks old consumers and new consumers (shipping).
                warning   SHIP a: was optional, and is no longer sent. May affect old consumers (shipping).
                warning   SHIP b: was optional, and is no longer sent. May affect old consumers (shipping).
                1 breaking change, 2 warnings
                """, ""));
        assertThat(run("diff", old, "shop.Shop$Breaking", "--json")
                        .json()
                        .at("/changes/0/kind")
                        .asText())
                .isEqualTo("retyped");
    }

    @Test
    void diffPassesHarmlessChangesAndFailsAWarningOnlyIfStrict() {
        assertThat(run("diff", old, "shop.Shop$Released").code()).isZero();
        assertThat(run("diff", old, "shop.Shop$Looser").code()).isZero();
        assertThat(run("diff", old, "shop.Shop$Looser", "--strict").code()).isOne();
    }

    @Test
    void asyncapiAndDiagramPrintTheirResultAlone() {
        assertThat(run("asyncapi", "shop.Shop$Released", "--yaml", "--title", "Shop", "--api-version", "3")
                        .out())
                .startsWith("asyncapi: \"3.1.0\"\ninfo:\n  title: \"Shop\"\n  version: \"3\"\n");
        assertThat(run("diagram", "shop.Shop$Released").out())
                .startsWith("flowchart LR\n")
                .contains("shipping");
    }

    @Test
    void anotherJvmInAnotherLocaleWritesTheSameBytesWhateverTheContractPrints() throws Exception {
        List<String> foreign =
                List.of("-Duser.language=tr", "-Dfile.encoding=US-ASCII", "-Dline.separator=\r\n", "-Dnoisy=true");

        CommandRun run = CommandRun.toEnd(
                CommandRun.process(foreign, "asyncapi", "shop.Shop$Released").directory(new File(classes)), folder);

        assertThat(run.out()).contains("größe").isEqualTo(Files.readString(Path.of(old)));
        assertThat(run.err()).isEqualToIgnoringWhitespace("loading");
    }

    @Test
    void theClassPathMayStandAnywhereAfterTheSubcommandAndHoldJars() throws IOException {
        Path lib = Files.createDirectories(folder.resolve("lib"));
        tool("jar", "cf", lib.resolve("shop.jar").toString(), "-C", classes, ".");
        String name = "shop.Shop$Released";

        assertThat(List.of(
                        CommandRun.of("diff", "--classpath", classes, old, name),
                        CommandRun.of("diff", old, "--classpath=" + classes, name),
                        CommandRun.of(
                                "diff",
                                old,
                                name,
                                "--classpath",
                                "missing" + File.pathSeparator + lib.resolve("shop.jar")),
                        CommandRun.of("diff", "-cp", "missing", old, name, "-cp", lib + "/*")))
                .containsOnly(new CommandRun(0, "0 breaking changes, 0 warnings\n", ""));
    }

    @Test
    void misuseExitsWithTwoAndSaysWhyOnStderr() {
        Map<String, CommandRun> runs = Map.of(
                "Missing required subcommand", CommandRun.of(),
                "Did you mean", CommandRun.of("chek"),
                "CLASS", CommandRun.of("check"),
                "Unknown option", run("check", "shop.Shop$Released", "--fast"),
                "with a $", run("check", "shop.Shop.Released"),
                "not on the class path", CommandRun.of("diagram", "shop.Shop$Released"),
                "none.json does not exist", run("diff", "none.json", "shop.Shop$Released"),
                "not both", run("asyncapi", "shop.Shop$Released", "--json", "--yaml"),
                "amqp-contract dlq --help", CommandRun.of("dlq"));

        runs.forEach((why, run) -> {
            assertThat(run.code()).as(why).isEqualTo(2);
            assertThat(run.out()).as(why).isEmpty();
            assertThat(run.err()).contains(why);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "check",
                "asyncapi",
                "diff",
                "diagram",
                "dlq",
                "dlq list",
                "dlq show",
                "dlq replay",
                "dlq purge"
            })
    void everyCommandHasHelp(String command) {
        CommandRun run = CommandRun.of((command + " --help").strip().split(" "));

        assertThat(run.code()).isZero();
        assertThat(run.out()).startsWith("Usage: amqp-contract " + command).contains("Exit codes");
    }

    private static CommandRun run(String... arguments) {
        return CommandRun.of(Stream.concat(Stream.of(arguments), Stream.of("--classpath", classes))
                .toArray(String[]::new));
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
