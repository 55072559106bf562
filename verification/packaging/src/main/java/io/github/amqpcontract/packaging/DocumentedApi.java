package io.github.amqpcontract.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/**
 * The part of a checkout's API that its user docs show. A type is shown if code on a page names it, or if a shown member
 * takes or gives it. A member of such a type is shown if code on any page has its name, which errs toward promising more.
 */
final class DocumentedApi {
    private static final Set<String> FOR_CONTRIBUTORS = Set.of("architecture.md", "releasing.md", "soak.md");

    /** Promised whatever the pages show: a whole type, or one member. */
    private static final Set<String> ALWAYS = Set.of(
            "Encoded.builder",
            "Encoded.Builder",
            "Schema.encode",
            "Schema.decode",
            "Selection",
            "Settlement",
            "Settlement.Action");

    private static final Pattern QUALIFIED_NAME = Pattern.compile("[\\w.]+");

    private final PublishedApi api;
    private final Set<String> words = new HashSet<>();
    private final Map<String, TypeElement> byQualifiedName = new HashMap<>();

    /** The signatures of the shown members, by the binary name of each shown type. */
    private final Map<String, Set<String>> shown = new HashMap<>();

    DocumentedApi(Path checkout, PublishedApi api) throws IOException {
        this.api = api;
        List<Path> pages = new ArrayList<>(Folders.list(checkout.resolve("docs")));
        pages.add(checkout.resolve("README.md"));
        for (Path page : pages) {
            String name = page.getFileName().toString();
            if (name.endsWith(".md") && !FOR_CONTRIBUTORS.contains(name)) {
                words.addAll(MarkdownCode.in(Files.readString(page)).words());
            }
        }
        api.types().forEach(type -> byQualifiedName.put(type.getQualifiedName().toString(), type));
        byQualifiedName.values().stream()
                .filter(type -> words.containsAll(List.of(nameInPackage(type).split("\\.", -1)))
                        || ALWAYS.stream().anyMatch(name -> (name + ".").startsWith(nameInPackage(type) + ".")))
                .forEach(this::show);
    }

    boolean hasType(String binaryName) {
        return shown.containsKey(binaryName);
    }

    /** The signature is as {@link PublishedApi#hides} takes it. */
    boolean hasMember(String binaryName, String signature) {
        return shown.getOrDefault(binaryName, Set.of()).contains(signature);
    }

    private void show(TypeElement type) {
        Set<String> members = new HashSet<>();
        if (shown.putIfAbsent(api.binaryName(type), members) != null) {
            return;
        }
        showTypesIn(type.getSuperclass() + " " + type.getInterfaces() + " " + type.getPermittedSubclasses());
        for (Element member : type.getEnclosedElements()) {
            if (!(member instanceof TypeElement) && PublishedApi.isVisible(member) && isShown(type, member)) {
                members.add(api.signature(member));
                showTypesIn(member.asType().toString());
            }
        }
    }

    private void showTypesIn(String declaration) {
        QUALIFIED_NAME
                .matcher(declaration.replace("...", ""))
                .results()
                .map(MatchResult::group)
                .map(byQualifiedName::get)
                .filter(Objects::nonNull)
                .forEach(this::show);
    }

    private boolean isShown(TypeElement type, Element member) {
        String name = (member.getKind() == ElementKind.CONSTRUCTOR ? type : member)
                .getSimpleName()
                .toString();
        // A lambda or an annotation's lone value uses a method without naming it.
        boolean implemented = member.getModifiers().contains(Modifier.ABSTRACT) && !api.mayGrow(api.binaryName(type));
        return implemented
                || words.contains(name)
                || ALWAYS.contains(nameInPackage(type))
                || ALWAYS.contains(nameInPackage(type) + "." + name);
    }

    private String nameInPackage(TypeElement type) {
        String binaryName = api.binaryName(type);
        return binaryName.substring(binaryName.lastIndexOf('.') + 1).replace('$', '.');
    }
}
