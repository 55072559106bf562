package io.github.amqpcontract.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * What a packaged checkout promises: the visible types of packages that its modules export to everyone, less what is
 * tagged as hidden. Tags are not in class files, so it reads the sources too.
 */
final class PublishedApi {
    private static final Pattern HIDDEN = Pattern.compile("(?m)^\\s*@hidden\\b");

    final List<PomFile> modules;
    private final Set<String> packages;
    private final JavacTask sources;

    PublishedApi(Path checkout) throws IOException {
        modules =
                PomFile.published(checkout).stream().filter(PomFile::isLibrary).toList();
        List<Path> files = new ArrayList<>();
        for (PomFile module : modules) {
            if (!Files.exists(module.jar())) {
                throw new IOException(module.jar() + " is missing. Package the checkout first.");
            }
            try (Stream<Path> all = Files.walk(module.file().resolveSibling("src/main/java"))) {
                all.filter(file -> file.toString().endsWith(".java") && !file.endsWith("module-info.java"))
                        .forEach(files::add);
            }
        }
        packages = modules.stream().flatMap(PublishedApi::exports).collect(Collectors.toSet());
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager manager = javac.getStandardFileManager(null, null, UTF_8);
        // Other libraries' types stay unresolved, which leaves names and comments intact.
        sources = (JavacTask) javac.getTask(
                null,
                manager,
                unresolved -> {},
                List.of("-proc:none"),
                null,
                manager.getJavaFileObjectsFromPaths(files));
    }

    private static Stream<String> exports(PomFile module) {
        return ModuleFinder.of(module.jar()).findAll().stream()
                .flatMap(found -> found.descriptor().exports().stream())
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source);
    }

    boolean promises(String binaryName) {
        if (!packages.contains(binaryName.substring(0, Math.max(0, binaryName.lastIndexOf('.'))))) {
            return false;
        }
        Element type = type(binaryName);
        return type != null
                && Stream.iterate(type, TypeElement.class::isInstance, Element::getEnclosingElement)
                        .allMatch(each -> isVisible(each) && !isHidden(each));
    }

    /** Every type that it promises, nested ones included. */
    Stream<TypeElement> types() {
        return packages.stream()
                .map(name -> sources.getElements().getPackageElement(name))
                .filter(Objects::nonNull)
                .flatMap(PublishedApi::typesIn)
                .filter(type -> promises(binaryName(type)));
    }

    private static Stream<TypeElement> typesIn(Element owner) {
        return ElementFilter.typesIn(owner.getEnclosedElements()).stream()
                .flatMap(type -> Stream.concat(Stream.of(type), typesIn(type)));
    }

    String binaryName(TypeElement type) {
        return sources.getElements().getBinaryName(type).toString();
    }

    /** The member is {@code name} for a field, and else {@code name(Simple, Types)}. A constructor is {@code <init>}. */
    boolean hides(String binaryName, String member) {
        TypeElement type = type(binaryName);
        return type != null
                && type.getEnclosedElements().stream()
                        .anyMatch(each -> isHidden(each) && signature(each).equals(member));
    }

    /** Whether its Javadoc warns users that it may gain methods. */
    boolean mayGrow(String binaryName) {
        TypeElement type = type(binaryName);
        return type != null && comment(type).replaceAll("\\s+", " ").matches(".*Not for (implementing|extending).*");
    }

    static String signature(String name, Stream<String> parameterTypes) {
        return parameterTypes
                .map(type -> type.replaceAll("<.*>", "").replace("...", "[]").replaceAll(".*[.$ ]", ""))
                .collect(Collectors.joining(", ", name + "(", ")"));
    }

    String signature(Element member) {
        String name = member.getSimpleName().toString();
        return member instanceof ExecutableElement executable
                ? signature(
                        name,
                        executable.getParameters().stream()
                                .map(parameter -> sources.getTypes()
                                        .erasure(parameter.asType())
                                        .toString()))
                : name;
    }

    private @Nullable TypeElement type(String binaryName) {
        return sources.getElements().getTypeElement(binaryName.replace('$', '.'));
    }

    static boolean isVisible(Element element) {
        return element.getModifiers().contains(Modifier.PUBLIC)
                || element.getModifiers().contains(Modifier.PROTECTED);
    }

    private boolean isHidden(Element element) {
        return HIDDEN.matcher(comment(element)).find();
    }

    private String comment(Element element) {
        return Objects.toString(sources.getElements().getDocComment(element), "");
    }
}
