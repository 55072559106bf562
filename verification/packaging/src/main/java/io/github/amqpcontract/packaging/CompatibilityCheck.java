package io.github.amqpcontract.packaging;

import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_SUPERCLASS;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_TO_CLASS;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE;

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

/** Compares two packaged checkouts with japicmp, and exits 1 if code written against the first could break. */
public final class CompatibilityCheck {
    private static final Set<JApiCompatibilityChangeType> GROWTH = Set.of(
            METHOD_ADDED_TO_INTERFACE,
            METHOD_ABSTRACT_ADDED_TO_CLASS,
            METHOD_ABSTRACT_ADDED_IN_SUPERCLASS,
            METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE);

    private final PublishedApi before;
    private final PublishedApi after;
    private final SortedSet<String> breaks = new TreeSet<>();

    private CompatibilityCheck(PublishedApi before, PublishedApi after) {
        this.before = before;
        this.after = after;
    }

    public static void main(String[] checkouts) throws IOException {
        List<String> breaks = breaks(Path.of(checkouts[0]), Path.of(checkouts[1]));
        breaks.forEach(System.out::println);
        System.out.println(breaks.isEmpty() ? "Compatible." : "Breaking changes: " + breaks.size());
        System.exit(breaks.isEmpty() ? 0 : 1);
    }

    static List<String> breaks(Path baseline, Path current) throws IOException {
        CompatibilityCheck compat = new CompatibilityCheck(new PublishedApi(baseline), new PublishedApi(current));
        compat.compare();
        return List.copyOf(compat.breaks);
    }

    private void compare() {
        List<String> kept = after.modules.stream().map(PomFile::artifactId).toList();
        before.modules.stream()
                .filter(module -> !kept.contains(module.artifactId()))
                .forEach(module -> breaks.add(module.artifactId() + ": module removed"));

        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
        new JarArchiveComparator(options)
                .compare(jars(before), jars(after)).stream()
                        .filter(type -> before.promises(type.getFullyQualifiedName()))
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
            breaks.add(name + ": " + (type.getNewClass().isEmpty() ? "class removed" : "no longer API"));
            return;
        }
        Stream.concat(Stream.of(type, type.getSuperclass()), type.getInterfaces().stream())
                .forEach(part -> note(name, name, part));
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

    private void member(String type, String member, JApiChangeStatus status, JApiCompatibility changes) {
        if (before.hides(type, member)) {
            return;
        }
        if (status != JApiChangeStatus.NEW && after.hides(type, member)) {
            breaks.add(type + "#" + member + ": no longer API");
        }
        note(type, type + "#" + member, changes);
    }

    private void note(String type, String where, JApiCompatibility part) {
        part.getCompatibilityChanges().stream()
                .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                .map(JApiCompatibilityChange::getType)
                .filter(kind -> !(GROWTH.contains(kind) && before.mayGrow(type)))
                .forEach(kind -> breaks.add(
                        where + ": " + kind.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
    }

    private static String signature(JApiBehavior behavior) {
        return PublishedApi.signature(
                behavior instanceof JApiConstructor ? "<init>" : behavior.getName(),
                behavior.getParameters().stream().map(JApiParameter::getType));
    }
}
