package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import io.github.amqpcontract.codec.model.FieldSpellings;
import io.github.amqpcontract.codec.model.JacksonMappings;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that one kind of object takes, under every name that means them. Immutable. */
final class FieldTable {
    /** What happens at the end of an object that lacks the field. */
    enum WhenMissing {
        NOTHING,
        REFUSE,
        /** The class may fill it in, so validation decides. It is named if the object fails anyway. */
        LEAVE_TO_CLASS,
        READ_STAND_IN,
        /** It is never taken from the body. */
        READ_HEADER
    }

    /**
     * One field.
     *
     * @param name the name that Jackson reads it under
     * @param exactNames that name, its aliases, and the name that it is written under
     * @param path its name in an issue
     * @param needsValue whether null is refused, unless the field's reader makes something of it
     * @param standIn what is read if it is missing: its stated default, or a null that its reader makes an empty value
     */
    record Entry(
            int index,
            String name,
            List<String> exactNames,
            String path,
            WhenMissing whenMissing,
            boolean needsValue,
            @Nullable SettableBeanProperty property,
            @Nullable JavaProperty declared,
            @Nullable JsonNode standIn) {
        /** One that is only known by name. */
        static Entry named(int index, String name) {
            return new Entry(index, name, List.of(name), name, WhenMissing.NOTHING, false, null, null, null);
        }

        @Nullable
        Object read(JsonParser json, DeserializationContext context) throws IOException {
            return Objects.requireNonNull(property).deserialize(json, context);
        }

        boolean refusesNull(DeserializationContext context) {
            try {
                return needsValue
                        && property != null
                        && property.getNullValueProvider().getNullValue(context) == null;
            } catch (JsonMappingException refused) {
                return true;
            }
        }

        /** Whether leaving it out runs none of the user's code, and breaks none of their annotations. */
        boolean isSimplyOptional() {
            return declared != null
                    && declared.mayBeAbsent()
                    && !declared.hasDefault()
                    && property != null
                    && !property.isRequired()
                    && property.getNullValueProvider() instanceof JsonDeserializer<?> reader
                    && JacksonMappings.isJacksons(reader);
        }
    }

    final Class<?> owner;
    final Entry[] entries;

    /** Those that are written into the body, in their order. */
    final List<Entry> written;

    private final Map<String, Entry> exact = new HashMap<>();
    private final Map<String, List<Entry>> byFoldedName = new HashMap<>();
    private final Set<String> otherNames;

    /**
     * @param written the names that the object is written with, in their order
     * @param ignored further names that belong to the object though nothing reads them
     * @param respelled the entries that may be spelled in other ways
     */
    FieldTable(
            Class<?> owner,
            List<Entry> entries,
            List<String> written,
            Set<String> ignored,
            Predicate<Entry> respelled) {
        this.owner = owner;
        this.entries = entries.toArray(Entry[]::new);
        otherNames = new HashSet<>(ignored);
        otherNames.addAll(written);
        entries.forEach(entry -> exact.put(entry.name(), entry));
        for (Entry entry : entries) {
            entry.exactNames().forEach(name -> exact.putIfAbsent(name, entry));
            if (respelled.test(entry) && entry.whenMissing() != WhenMissing.READ_HEADER) {
                entry.exactNames().stream()
                        .map(FieldSpellings::fold)
                        .distinct()
                        .forEach(folded -> byFoldedName
                                .computeIfAbsent(folded, unused -> new ArrayList<>())
                                .add(entry));
            }
        }
        this.written = written.stream()
                .flatMap(name -> Stream.ofNullable(exact.get(name))
                        .filter(entry -> entry.path().equals(name)))
                .filter(entry -> entry.whenMissing() != WhenMissing.READ_HEADER)
                .toList();
    }

    /** What went wrong with a field's value, with that field in its path. */
    JsonMappingException at(Entry entry, Throwable thrown) {
        return JsonMappingException.wrapWithPath(thrown, owner, entry.name());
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
