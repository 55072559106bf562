package io.github.amqpcontract.architecture;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A module that users can depend on, found by its folder so that a new one cannot escape the rules.
 *
 * @param name its folder's, without "contract-"
 */
record PublishedModule(String name, Path folder) {
    static final Path REPOSITORY = Path.of("../..").toAbsolutePath().normalize();

    private static final List<PublishedModule> ALL = find();
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importPaths(ALL.stream().map(PublishedModule::classFolder).toList());

    static List<PublishedModule> all() {
        return ALL;
    }

    static PublishedModule named(String name) {
        return ALL.stream().filter(module -> module.name.equals(name)).findAny().orElseThrow();
    }

    /** Those of all modules, linked to each other. */
    static JavaClasses allClasses() {
        return CLASSES;
    }

    boolean isExtension() {
        return folder.startsWith(REPOSITORY.resolve("extensions"));
    }

    List<JavaClass> classes() {
        return CLASSES.stream().filter(this::contains).toList();
    }

    /** The package of its API, under which the others lie. */
    String rootPackage() {
        return classes().stream()
                .map(JavaClass::getPackageName)
                .min(Comparator.comparingInt(String::length))
                .orElseThrow(() -> new AssertionError(
                        "contract-" + name + " has not been built. Add it to this module's dependencies."));
    }

    /** Its uses of the other module's classes. */
    Stream<Dependency> dependenciesOn(PublishedModule other) {
        return classes().stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(dependency -> other.contains(dependency.getTargetClass().getBaseComponentType()));
    }

    @Override
    public String toString() {
        return name;
    }

    private boolean contains(JavaClass type) {
        return type.getSource()
                .map(source -> source.getUri())
                .filter(uri -> uri.getScheme().equals("file") && Path.of(uri).startsWith(classFolder()))
                .isPresent();
    }

    private Path classFolder() {
        return folder.resolve("target/classes");
    }

    private static List<PublishedModule> find() {
        List<PublishedModule> modules = new ArrayList<>();
        for (Path parent : List.of(REPOSITORY, REPOSITORY.resolve("extensions"))) {
            try (var folders = Files.newDirectoryStream(parent, "contract-*")) {
                for (Path folder : folders) {
                    if (Files.isDirectory(folder.resolve("src/main/java"))) {
                        modules.add(new PublishedModule(
                                folder.getFileName().toString().substring("contract-".length()), folder));
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        modules.sort(Comparator.comparing(PublishedModule::name));
        return List.copyOf(modules);
    }
}
