package io.github.amqpcontract.packaging;

import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_SUPERCLASS;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_TO_CLASS;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_NOW_ABSTRACT;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiConstructor;
import japicmp.model.JApiParameter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Compares two packaged checkouts with japicmp. It exits 1 if a program written by the first one's docs could break, as
 * source or as compiled classes, in a way that the second one's changelog does not name.
 */
public final class CompatibilityCheck {
    private static final Set<JApiCompatibilityChangeType> GROWTH = Set.of(
            METHOD_ADDED_TO_INTERFACE,
            METHOD_NOW_ABSTRACT,
            METHOD_ABSTRACT_ADDED_TO_CLASS,
            METHOD_ABSTRACT_ADDED_IN_SUPERCLASS,
            METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE);

    private final PublishedApi before;
    private final PublishedApi after;
    private final DocumentedApi documented;
    private final Changelog changelog;
    private final SortedSet<String> breaks = new TreeSet<>();
    private final SortedSet<String> announced = new TreeSet<>();

    private CompatibilityCheck(Path baseline, Path current) throws IOException {
        this.before = new PublishedApi(baseline);
        this.after = new PublishedApi(current);
        this.documented = new DocumentedApi(baseline, before);
        this.changelog = Changelog.between(baseline, current);
        compare();
    }

    public static void main(String[] checkouts) throws IOException {
        CompatibilityCheck check = new CompatibilityCheck(Path.of(checkouts[0]), Path.of(checkouts[1]));
        SortedSet<String> breaks = check.breaks;
        check.announced.forEach(change -> System.out.println(change + " (in the changelog)"));
        breaks.forEach(System.out::println);
        System.out.println(
                breaks.isEmpty()
                        ? "Compatible."
                        : "Breaking changes that the changelog does not name: " + breaks.size());
        System.exit(breaks.isEmpty() ? 0 : 1);
    }

    static List<String> breaks(Path baseline, Path current) throws IOException {
        return List.copyOf(new CompatibilityCheck(baseline, current).breaks);
    }

    private void compare() {
        List<String> kept = after.modules.stream().map(PomFile::artifactId).toList();
        before.modules.stream()
                .filter(module -> !kept.contains(module.artifactId()))
                .forEach(module ->
                        report(changelog.namesModule(module.artifactId()), module.artifactId(), "module removed"));

        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
        new JarArchiveComparator(options)
                .compare(jars(before), jars(after)).stream()
                        .filter(type -> documented.hasType(type.getFullyQualifiedName()))
                        .forEach(this::compare);
    }

    private static List<JApiCmpArchive> jars(PublishedApi api) {
        return api.modules.stream()
                .map(module -> new JApiCmpArchive(module.jar().toFile(), module.version()))
                .toList();
    }

    private void compare(JApiClass type) {
        String name = type.getFullyQualifiedName();
        if (!after.promises(name)) {
            report(changelog.namesType(name), name, type.getNewClass().isEmpty() ? "class removed" : "no longer API");
            return;
        }
        Stream.concat(Stream.of(type, type.getSuperclass()), type.getInterfaces().stream())
                .forEach(
                        part -> changes(name, part).forEach(change -> report(changelog.namesType(name), name, change)));
        type.getFields().forEach(field -> member(name, field.getName(), field.getChangeStatus(), field));
        Stream.<JApiBehavior>concat(type.getConstructors().stream(), type.getMethods().stream())
                .filter(behavior -> !wasOutOfReach(behavior))
                .forEach(behavior -> member(name, signature(behavior), behavior.getChangeStatus(), behavior));
    }

    /** Whatever its options say, japicmp reports a package-private constructor that is gone. */
    private static boolean wasOutOfReach(JApiBehavior behavior) {
        return behavior.getAccessModifier()
                .getOldModifier()
                .filter(access -> access.getLevel() < AccessModifier.PROTECTED.getLevel())
                .isPresent();
    }

    private void member(String type, String member, JApiChangeStatus status, JApiCompatibility part) {
        // A new member breaks whoever implements the type, though no page could show it.
        boolean added = status == JApiChangeStatus.NEW;
        if (before.hides(type, member) || (!added && !documented.hasMember(type, member))) {
            return;
        }
        boolean named = changelog.namesMember(type, member);
        if (!added && after.hides(type, member)) {
            report(named, type + "#" + member, "no longer API");
        }
        changes(type, part).forEach(change -> report(named, type + "#" + member, change));
    }

    private Stream<String> changes(String type, JApiCompatibility part) {
        return part.getCompatibilityChanges().stream()
                .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                .map(JApiCompatibilityChange::getType)
                .filter(kind -> !(GROWTH.contains(kind) && before.mayGrow(type)))
                .map(kind -> kind.name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }

    private void report(boolean inChangelog, String where, String change) {
        (inChangelog ? announced : breaks).add(where + ": " + change);
    }

    private static String signature(JApiBehavior behavior) {
        return PublishedApi.signature(
                behavior instanceof JApiConstructor ? "<init>" : behavior.getName(),
                behavior.getParameters().stream().map(JApiParameter::getType));
    }
}
