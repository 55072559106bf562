package io.github.amqpcontract.tools.diff;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.amqpcontract.tools.diff.Obstacle.Direction;
import io.github.amqpcontract.tools.diff.ProtoFile.Field;
import io.github.amqpcontract.tools.diff.ProtoFile.Message;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares two protobuf messages by their field numbers, which are all that is on the wire. Names may change. */
final class ProtoDiff {
    private enum Victims {
        OLD,
        NEW,
        BOTH
    }

    private final ProtoFile old;
    private final ProtoFile current;
    private final Direction direction;
    private final List<Verdict> verdicts = new ArrayList<>();
    private final Set<List<?>> compared = new HashSet<>();

    private ProtoDiff(ProtoFile old, ProtoFile current, Direction direction) {
        this.old = old;
        this.current = current;
        this.direction = direction;
    }

    /** Most changes to protobuf harm both sides alike. Between services, the writer's text counts as the old one. */
    static List<Verdict> between(String path, ProtoFile writer, ProtoFile reader, Direction direction) {
        ProtoDiff diff = direction == Direction.NEW_TO_OLD
                ? new ProtoDiff(reader, writer, direction)
                : new ProtoDiff(writer, reader, direction);
        diff.types(path, diff.old.root(), diff.current.root(), false, false);
        return diff.verdicts;
    }

    /** Compares what is inside two types. False if they are not of one kind. */
    @CanIgnoreReturnValue
    private boolean types(String path, String was, String now, boolean wasRequired, boolean isRequired) {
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
            if (compared.add(List.of(was, now, wasRequired, isRequired))) {
                enums(path, valuesBefore, valuesAfter, wasRequired, isRequired);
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
                report(
                        false,
                        Victims.OLD,
                        "field-removed",
                        prefix + was.name(),
                        "is removed without reserving its number " + was.number()
                                + ", so a later field could reuse it");
            }
        }
        for (Field now : after.fields().values()) {
            // Another service may simply not have caught up with a field's removal.
            if (before.reserves(now.number()) && direction != Direction.BETWEEN_SERVICES) {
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
        if (another
                || !was.container().equals(now.container())
                || !types(path, was.type(), now.type(), was.required(), now.required())) {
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
        } else if (hasOtherDefault(was, now)) {
            breaks(
                    Victims.BOTH,
                    "default-changed",
                    path,
                    "has " + describeDefault(current, now) + " instead of " + describeDefault(old, was)
                            + ", so a message without it changes its meaning");
        }
    }

    private boolean hasOtherDefault(Field was, Field now) {
        boolean known = (old.listsDefaults() && current.listsDefaults())
                || (was.statedDefault().isEmpty() && now.statedDefault().isEmpty());
        return known
                && !now.required()
                && now.container().isEmpty()
                && !old.defaultOf(was).equals(current.defaultOf(now));
    }

    private static String describeDefault(ProtoFile file, Field field) {
        return file.defaultOf(field).isEmpty() ? "its type's default" : "the default " + file.defaultOf(field);
    }

    /** The other fields of its oneof that both versions have. */
    private static Set<Integer> alternatives(Field field, Message own, Message other) {
        return own.fields().values().stream()
                .filter(each -> !field.oneof().isEmpty() && each.oneof().equals(field.oneof()))
                .map(Field::number)
                .filter(number -> number != field.number() && other.fields().containsKey(number))
                .collect(Collectors.toSet());
    }

    /** A value that one side does not know still parses there, unless it leaves a required field without a value. */
    private void enums(
            String path,
            Map<Integer, String> before,
            Map<Integer, String> after,
            boolean wasRequired,
            boolean isRequired) {
        before.forEach((number, name) -> {
            if (!name.equals(after.get(number)) && after.containsValue(name)) {
                breaks(Victims.BOTH, "field-renumbered", path, "has another number for the enum value " + name);
            } else if (!after.containsKey(number)) {
                report(isRequired, Victims.NEW, "enum-value-removed", path, "lost the enum value " + name);
            }
        });
        after.forEach((number, name) -> {
            if (!before.containsKey(number) && !before.containsValue(name)) {
                report(wasRequired, Victims.OLD, "enum-value-added", path, "gained the enum value " + name);
            }
        });
    }

    private static Optional<Field> named(Message message, String name) {
        return message.fields().values().stream()
                .filter(field -> field.name().equals(name))
                .findFirst();
    }

    private void breaks(Victims victims, String kind, String path, String description) {
        report(true, victims, kind, path, description);
    }

    private void report(boolean breaking, Victims victims, String kind, String path, String description) {
        if (victims != (direction == Direction.NEW_TO_OLD ? Victims.NEW : Victims.OLD)) {
            String view =
                    direction == Direction.BETWEEN_SERVICES ? "from the writer's schema to the reader's, it " : "";
            verdicts.add(new Verdict(breaking, kind, path, view + description));
        }
    }
}
