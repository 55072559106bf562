package io.github.amqpcontract.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublishedPomsTest {
    static final Path CHECKOUT = Path.of("..", "..").toAbsolutePath().normalize();
    static final Path BOM = CHECKOUT.resolve("contract-bom/target/bom.xml");

    private final List<PomFile> published = PomFile.published(CHECKOUT);

    @Test
    void theBomListsEveryLibraryAndNothingUnpublished() {
        PomFile bom = PomFile.read(BOM);

        assertThat(bom.texts("dependencyManagement/dependencies/dependency/artifactId"))
                .as("the modules in contract-bom/pom.xml")
                .containsAll(names(published.stream().filter(PomFile::isLibrary)))
                .isSubsetOf(names(published.stream().filter(PomFile::hasJar)));
        assertThat(bom.texts("dependencyManagement/dependencies/dependency/version"))
                .containsOnly(published.get(0).version());
        assertThat(bom.texts("parent")).isEmpty();
    }

    @Test
    void everyPublishedPomHasWhatARepositoryAsksFor() {
        assertThat(published).allSatisfy(pom -> {
            assertThat(pom.text("name")).as("the name in %s", pom.file()).isNotBlank();
            assertThat(pom.text("description"))
                    .as("the description in %s", pom.file())
                    .isNotBlank();
        });
        for (String inherited :
                List.of("url", "licenses/license/name", "developers/developer/name", "scm/connection")) {
            assertThat(List.of(
                            published.get(0).text(inherited), PomFile.read(BOM).text(inherited)))
                    .as(inherited)
                    .doesNotContain("");
        }
    }

    @Test
    void onlyTheLibraryAndItsExtensionsAreInstalledOrPublished() {
        assertThat(PomFile.tree(CHECKOUT).skip(1))
                .filteredOn(pom -> !CHECKOUT.relativize(pom.file()).toString().matches("(contract-|extensions).*"))
                .isNotEmpty()
                .allSatisfy(pom -> assertThat(List.of(
                                pom.text("properties/maven.deploy.skip"), pom.text("properties/maven.install.skip")))
                        .as("maven.deploy.skip and maven.install.skip in %s", pom.file())
                        .containsOnly("true"));
    }

    @Test
    void nothingPublishedNeedsAModuleThatIsNot() {
        String ours = "dependencies/dependency[groupId='io.github.amqpcontract' and not(scope='test')]/artifactId";

        assertThat(published.stream().flatMap(pom -> pom.texts(ours).stream()))
                .contains("contract-core")
                .isSubsetOf(names(published.stream()));
    }

    private static List<String> names(Stream<PomFile> poms) {
        return poms.map(PomFile::artifactId).toList();
    }
}
