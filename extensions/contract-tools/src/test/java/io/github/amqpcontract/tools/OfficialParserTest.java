package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Needs node and npm. The parser is installed under target/. */
class OfficialParserTest {
    private static final Path HOME = Path.of("target", "asyncapi-parser");

    @Test
    void acceptsEveryDocumentWithoutAWarningAndRefusesABrokenOne() throws Exception {
        Files.createDirectories(HOME);
        for (String file : List.of("package.json", "parse.js")) {
            Files.copy(Path.of("src", "test", "node", file), HOME.resolve(file), StandardCopyOption.REPLACE_EXISTING);
        }
        run("npm", "install", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund");
        String shop = AsyncApi.of(ShopContract.CONTRACT).json().getOrThrow();
        Files.writeString(HOME.resolve("shop.json"), shop);
        Files.writeString(
                HOME.resolve("shop.yaml"),
                AsyncApi.of(ShopContract.CONTRACT).yaml().getOrThrow());
        Files.writeString(
                HOME.resolve("everything.json"),
                AsyncApi.of(Everything.contract()).json().getOrThrow());
        Files.writeString(
                HOME.resolve("awkward.yaml"),
                AsyncApi.of(AwkwardContract.contract()).yaml().getOrThrow());
        Files.writeString(
                HOME.resolve("features.json"), DocumentFeaturesTest.api().json().getOrThrow());
        Files.writeString(HOME.resolve("broken.json"), shop.replace("\"routingKey\"", "\"route\""));

        List<String> verdicts = run(
                "node",
                "parse.js",
                "shop.json",
                "shop.yaml",
                "everything.json",
                "awkward.yaml",
                "features.json",
                "broken.json");

        assertThat(verdicts)
                .startsWith(
                        "shop.json: 3.1.0, 6 operations",
                        "shop.yaml: 3.1.0, 6 operations",
                        "everything.json: 3.1.0, 6 operations",
                        "awkward.yaml: 3.1.0, 15 operations",
                        "features.json: 3.1.0, 7 operations")
                .endsWith("broken.json: refused");
    }

    private static List<String> run(String... command) throws Exception {
        Path output = HOME.resolve("output.txt");
        Path errors = HOME.resolve("errors.txt");
        Process process = new ProcessBuilder(command)
                .directory(HOME.toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES))
                    .as("%s ends", command[0])
                    .isTrue();
            assertThat(process.exitValue()).as(Files.readString(errors)).isZero();
            return Files.readAllLines(output);
        } finally {
            process.destroyForcibly();
        }
    }
}
