package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import io.github.amqpcontract.codec.model.FieldSpellings;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The fields that one kind of object takes, under every name that means them. Thread-safe. */
final class FieldTable {
    /** What happens at the end of an object that lacks the field. */
    enum WhenMissing {
        NOTHING,
        REFUSE,
        /** The class may fill it in, so validation decides. It is named if the object fails anyway. */
        LEAVE_TO_CLASS,
        /** It is read as null, which its reader makes an empty value. */
        READ_NULL,
        /** It is read from the default that its annotation states. */
        READ_DEFAULT,
        /** It is never taken from the body. */
        READ_HEADER,
        /** The same, but {@link ConstructorCall} can read the header, which is quicker. */
        HEADER_FOR_CONSTRUCTOR;

        boolean isHeader() {
            return this == READ_HEADER || this == HEADER_FOR_CONSTRUCTOR;
        }

        boolean isWatched() {
            return this != NOTHING && this != HEADER_FOR_CONSTRUCTOR;
        }
    }

    /**
     * One field.
     *
     * @param name the name that Jackson reads it under
     * @param exactNames that name, its aliases, and the name that it is written under
     * @param path its name in an issue
     */
    record Entry(
            int index,
            String name,
            List<String> exactNames,
            String path,
            WhenMissing whenMissing,
            boolean refusesNull,
            @Nullable SettableBeanProperty property,
            @Nullable JavaProperty declared,
            @Nullable JsonNode statedDefault) {
        /** One that is only known by name. */
        static Entry named(int index, String name) {
            return new Entry(index, name, List.of(name), name, WhenMissing.NOTHING, false, null, null, null);
        }

        boolean hasOtherNames() {
            return exactNames.size() > 1;
        }
    }

    final Class<?> owner;
    final List<Entry> entries;

    /** How many entries need something done when they are missing. */
    final int watched;

    private final Map<String, Entry> exact = new HashMap<>();
    private final Map<String, List<Entry>> byFoldedName = new HashMap<>();
    private final Set<String> otherNames;
    private final Entry[] inOrder;

    /** Written without a lock: whatever a thread sees at an index is an exact name of that entry. */
    private final String[] recentNames;

    /**
     * @param otherNames names that belong to the object though nothing reads them, and so stand for no other field
     * @param respelled the entries that may be spelled in other ways
     */
    FieldTable(Class<?> owner, List<Entry> entries, Set<String> otherNames, Predicate<Entry> respelled) {
        this.owner = owner;
        this.entries = List.copyOf(entries);
        this.otherNames = otherNames;
        this.inOrder = entries.toArray(Entry[]::new);
        this.recentNames = new String[entries.size()];
        this.watched = (int) entries.stream()
                .filter(entry -> entry.whenMissing().isWatched())
                .count();
        entries.forEach(entry -> exact.put(entry.name(), entry));
        for (Entry entry : entries) {
            entry.exactNames().forEach(name -> exact.putIfAbsent(name, entry));
            if (respelled.test(entry) && !entry.whenMissing().isHeader()) {
                entry.exactNames().stream()
                        .map(FieldSpellings::fold)
                        .distinct()
                        .forEach(folded -> byFoldedName
                                .computeIfAbsent(folded, unused -> new ArrayList<>())
                                .add(entry));
            }
        }
    }

    /** The table of a union, whose only field names its case. */
    static FieldTable ofTag(Class<?> union, String tag) {
        return new FieldTable(union, List.of(Entry.named(0, tag)), Set.of(), entry -> true);
    }

    /**
     * As {@link #exact(String)}, but quick if the fields come in their usual order. The parser gives the same instance of a
     * name each time, so that instance is remembered.
     */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Entry exact(String name, int expected) {
        if (expected < recentNames.length && recentNames[expected] == name) {
            return inOrder[expected];
        }
        Entry entry = exact.get(name);
        if (entry != null) {
            recentNames[entry.index()] = name;
        }
        return entry;
    }

    @Nullable
    Entry exact(String name) {
        return exact.get(name);
    }

    /** The entries of which this name, which is not exact, is another spelling. */
    List<Entry> respelled(String name) {
        return byFoldedName.isEmpty() || otherNames.contains(name)
                ? List.of()
                : byFoldedName.getOrDefault(FieldSpellings.fold(name), List.of());
    }
}
