package io.github.amqpcontract.tools.diff;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What can keep a reader from a writer's message, and what each comparison calls it. In a description, {@code %1$s} is what
 * the writer has, {@code %2$s} what the reader has, and {@code %3$s} the keyword in which they differ.
 */
enum Obstacle {
    NOT_SENT(
            breaks("field-added", "is added as required"),
            breaks("field-removed", "was required, and is removed"),
            breaks("field-missing", "is required, and is not sent")),
    NOT_SENT_NOR_NEEDED(
            null,
            warns("field-removed", "was optional, and is no longer sent"),
            warns(Verdict.UNSENT, "is read if it comes, and is no longer sent")),
    MAY_BE_ABSENT(
            breaks("field-made-required", "is now required"),
            breaks("field-made-optional", "is no longer required"),
            breaks("field-missing", "is required, and may be left out")),
    MAY_BE_NULL(
            breaks("field-made-required", "may no longer be null"),
            breaks("field-made-optional", "may now be null"),
            breaks("field-missing", "is required, and may be null")),
    RESPELLED(
            null, warns("field-respelled", "is now spelled %1$s, which only this library's readers take for it"), null),
    SENT_TWICE(
            breaks("field-ambiguous", "is in old messages more than once, as %1$s"),
            breaks("field-ambiguous", "is now sent more than once, as %1$s"),
            breaks("field-ambiguous", "is sent more than once, as %1$s")),
    OTHER_TYPE(
            breaks("retyped", "changed from %1$s to %2$s"),
            breaks("retyped", "changed from %2$s to %1$s"),
            breaks("retyped", "is sent as %1$s, and read as %2$s")),
    ROUNDED(
            warns("retyped", "changed from %1$s to %2$s, which may round it"),
            warns("retyped", "changed from %2$s to %1$s, which may round it"),
            warns("retyped", "is sent as %1$s, and read as %2$s, which may round it")),
    BEYOND_A_FLOAT(
            warns("retyped", "changed from %1$s to %2$s, which may round it"),
            warns("retyped", "changed from %2$s to %1$s, which may round it"),
            breaks("retyped", "is sent as %1$s, and read as %2$s, which holds less")),
    OWN_DESERIALIZER(null, null, warns("unchecked", "is read by the reader's own code, which cannot be compared")),
    ANY_VALUE(
            breaks("retyped", "is now limited to %2$s"),
            breaks("retyped", "is no longer limited to %2$s"),
            breaks("retyped", "is sent with any value, and read only as one of %2$s")),
    UNKNOWN_VALUE(
            breaks("enum-value-removed", "lost the enum value %1$s"),
            breaks("enum-value-added", "gained the enum value %1$s"),
            breaks("enum-value-unknown", "may be %1$s, which the reader does not know")),
    DEFAULTED_VALUE(warns("enum-value-removed", "lost the enum value %1$s, which is now read as %2$s"), null, null),
    UNKNOWN_CASE(
            breaks("case-removed", "lost the case \"%1$s\""),
            breaks("case-added", "gained the case \"%1$s\""),
            breaks("case-unknown", "may be the case \"%1$s\", which the reader does not know")),
    TIGHTER_LIMIT(
            breaks("constraint-tightened", "%3$s changed from %1$s to %2$s"),
            warns("constraint-loosened", "%3$s changed from %2$s to %1$s"),
            breaks("constraint-unmet", "its %3$s is %1$s for the writer, and %2$s for the reader")),
    FURTHER_RULE(
            breaks("constraint-tightened", "must now satisfy %2$s"),
            warns("constraint-loosened", "need no longer satisfy %2$s"),
            breaks("constraint-unmet", "must satisfy %2$s, which the writer does not check")),
    OTHER_RULE(
            breaks("constraint-tightened", "must now satisfy %2$s in place of %1$s"),
            null,
            breaks("constraint-unmet", "must satisfy %2$s, and the writer checks %1$s")),
    OTHER_FORMAT(
            breaks("format-changed", "changed from %1$s to %2$s"),
            breaks("format-changed", "changed from %2$s to %1$s"),
            breaks("format-changed", "is sent as %1$s, and read as %2$s")),
    OTHER_SCHEMA(
            warns("schema-changed", "has another schema, in a language that diff cannot compare"),
            warns("schema-changed", "has another schema, in a language that diff cannot compare"),
            warns("unchecked", "has two schemas, in a language that cannot be compared")),
    EARLIER_VERSION(
            breaks("version-unread", "is no longer read in version %1$s. Add upgrade(%1$s, ...) to its schema"),
            breaks("version-unread", "went back to version %1$s, which version %2$s does not upgrade"),
            breaks("version-unread", "is sent in version %1$s, which the reader's version %2$s does not upgrade")),
    LATER_VERSION(
            breaks("version-unread", "went back from version %1$s to %2$s, so messages of version %1$s are not read"),
            warns(Verdict.READERS_FIRST, "is now sent in version %1$s, which the readers of version %2$s refuse"),
            breaks(
                    "version-unread",
                    "is sent in version %1$s, and the reader has version %2$s. Deploy the reader first"));

    /** Whose messages meet whose reader. */
    enum Direction {
        OLD_TO_NEW,
        NEW_TO_OLD,
        BETWEEN_SERVICES
    }

    private final @Nullable Verdict oldToNew;
    private final @Nullable Verdict newToOld;
    private final @Nullable Verdict betweenServices;

    Obstacle(@Nullable Verdict oldToNew, @Nullable Verdict newToOld, @Nullable Verdict betweenServices) {
        this.oldToNew = oldToNew;
        this.newToOld = newToOld;
        this.betweenServices = betweenServices;
    }

    /** Empty if it harms nobody in this direction. */
    Optional<Verdict> verdict(Direction direction, String path, Object... details) {
        return Optional.ofNullable(
                        switch (direction) {
                            case OLD_TO_NEW -> oldToNew;
                            case NEW_TO_OLD -> newToOld;
                            case BETWEEN_SERVICES -> betweenServices;
                        })
                .map(template -> new Verdict(
                        template.breaking(),
                        template.kind(),
                        path,
                        template.description().formatted(details)));
    }

    private static Verdict breaks(String kind, String description) {
        return new Verdict(true, kind, "", description);
    }

    private static Verdict warns(String kind, String description) {
        return new Verdict(false, kind, "", description);
    }
}
