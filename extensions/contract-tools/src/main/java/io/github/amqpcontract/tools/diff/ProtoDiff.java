package io.github.amqpcontract.tools.diff;

import io.github.amqpcontract.tools.diff.MessageDiff.Victims;
import io.github.amqpcontract.tools.diff.ProtoFile.Field;
import io.github.amqpcontract.tools.diff.ProtoFile.Message;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares two protobuf messages by their field numbers, which are all that is on the wire. Names may change. */
final class ProtoDiff {
    @FunctionalInterface
    interface Reporter {
        void report(boolean breaking, Victims victims, String kind, String path, String description);
    }

    private final ProtoFile old;
    private final ProtoFile current;
    private final Reporter reporter;
    private final Set<List<String>> compared = new HashSet<>();

    private ProtoDiff(ProtoFile old, ProtoFile current, Reporter reporter) {
        this.old = old;
        this.current = current;
        this.reporter = reporter;
    }

    static void between(ProtoFile old, ProtoFile current, Reporter reporter) {
        new ProtoDiff(old, current, reporter).types("", old.root(), current.root());
    }

    /** Compares what is inside two types. False if they are not of one kind. */
    private boolean types(String path, String was, String now) {
        Message before = old.messages().get(was);
        Message after = current.messages().get(now);
        Map<Integer, String> valuesBefore = old.enums().get(was);
        Map<Integer, String> valuesAfter = current.enums().get(now);
        if (before != null && after != null) {
            if (compared.add(List.of(was, now))) {
                messages(path, before, after);
            }
            return true;
        }
        if (valuesBefore != null && valuesAfter != null) {
            if (compared.add(List.of(was, now))) {
                enums(path, valuesBefore, valuesAfter);
            }
            return true;
        }
        return before == null && after == null && valuesBefore == null && valuesAfter == null && was.equals(now);
    }

    private void messages(String path, Message before, Message after) {
        String prefix = path.isEmpty() ? "" : path + ".";
        for (Field was : before.fields().values()) {
            Field now = after.fields().get(was.number());
            Optional<Field> moved = named(after, was.name()).filter(other -> other.number() != was.number());
            if (moved.isPresent()) {
                breaks(
                        Victims.BOTH,
                        "field-renumbered",
                        prefix + was.name(),
                        "moved from number " + was.number() + " to "
                                + moved.get().number());
            }
            if (now != null) {
                fields(prefix + now.name(), was, now, before, after);
            } else if (was.required()) {
                breaks(Victims.OLD, "field-removed", prefix + was.name(), "was required, and is removed");
            } else if (moved.isEmpty() && !after.reserves(was.number())) {
                reporter.report(
                        false,
                        Victims.OLD,
                        "field-removed",
                        prefix + was.name(),
                        "is removed without reserving its number " + was.number()
                                + ", so a later field could reuse it");
            }
        }
        for (Field now : after.fields().values()) {
            if (before.reserves(now.number())) {
                breaks(
                        Victims.BOTH,
                        "field-number-reused",
                        prefix + now.name(),
                        "has the number " + now.number() + ", which was reserved");
            } else if (now.required() && !before.fields().containsKey(now.number())) {
                breaks(Victims.NEW, "field-added", prefix + now.name(), "is added as required");
            }
        }
    }

    private void fields(String path, Field was, Field now, Message before, Message after) {
        boolean renamed = !was.name().equals(now.name());
        // A new name is a rename, unless either name stands for another field in the other version.
        boolean another = renamed
                && (named(after, was.name()).isPresent()
                        || named(before, now.name()).isPresent());
        if (another || !was.container().equals(now.container()) || !types(path, was.type(), now.type())) {
            breaks(
                    Victims.BOTH,
                    renamed ? "field-number-reused" : "retyped",
                    path,
                    renamed
                            ? "has the number " + now.number() + ", which belonged to " + was.fullType() + " "
                                    + was.name()
                            : "changed from " + was.fullType() + " to " + now.fullType());
        } else if (was.required() && !now.required()) {
            breaks(Victims.OLD, "field-made-optional", path, "is no longer required");
        } else if (!was.required() && now.required()) {
            breaks(Victims.NEW, "field-made-required", path, "is now required");
        } else if (!alternatives(was, before, after).equals(alternatives(now, after, before))) {
            breaks(
                    Victims.BOTH,
                    "retyped",
                    path,
                    "joined or left a oneof with other fields, where setting one clears the rest");
        }
    }

    /** The other fields of its oneof that both versions have. */
    private static Set<Integer> alternatives(Field field, Message own, Message other) {
        return own.fields().values().stream()
                .filter(each -> !field.oneof().isEmpty() && each.oneof().equals(field.oneof()))
                .map(Field::number)
                .filter(number -> number != field.number() && other.fields().containsKey(number))
                .collect(Collectors.toSet());
    }

    /** A value that one side does not know still parses there, so it is only a warning. */
    private void enums(String path, Map<Integer, String> before, Map<Integer, String> after) {
        before.forEach((number, name) -> {
            if (!name.equals(after.get(number)) && after.containsValue(name)) {
                breaks(Victims.BOTH, "field-renumbered", path, "has another number for the enum value " + name);
            } else if (!after.containsKey(number)) {
                reporter.report(false, Victims.NEW, "enum-value-removed", path, "lost the enum value " + name);
            }
        });
        after.forEach((number, name) -> {
            if (!before.containsKey(number) && !before.containsValue(name)) {
                reporter.report(false, Victims.OLD, "enum-value-added", path, "gained the enum value " + name);
            }
        });
    }

    private static Optional<Field> named(Message message, String name) {
        return message.fields().values().stream()
                .filter(field -> field.name().equals(name))
                .findFirst();
    }

    private void breaks(Victims victims, String kind, String path, String description) {
        reporter.report(true, victims, kind, path, description);
    }
}
