package io.github.amqpcontract.tools.types;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sorts types into those that are equal all the way down, cycles included. A document often spells one type out many times. */
final class TypeClasses {
    private final Map<TypeDefinition, TypeDefinition> first;

    /** Two types start out equal if they have the same outline, and are parted as soon as what they refer to is. */
    TypeClasses(List<TypeDefinition> roots, Function<TypeDefinition, String> outline) {
        Map<TypeDefinition, List<TypeDefinition>> references = new LinkedHashMap<>();
        for (Deque<TypeDefinition> next = new ArrayDeque<>(roots); !next.isEmpty(); ) {
            TypeDefinition type = next.remove();
            if (!references.containsKey(type)) {
                references.put(type, type.references());
                next.addAll(type.references());
            }
        }
        Map<TypeDefinition, TypeDefinition> current = group(references.keySet(), outline);
        while (true) {
            Map<TypeDefinition, TypeDefinition> before = current;
            current = group(
                    references.keySet(),
                    type -> Stream.concat(Stream.of(type), references.getOrDefault(type, List.of()).stream())
                            .map(before::get)
                            .toList());
            if (current.equals(before)) {
                break;
            }
        }
        this.first = current;
    }

    private static Map<TypeDefinition, TypeDefinition> group(
            Set<TypeDefinition> types, Function<TypeDefinition, ?> key) {
        Map<Object, TypeDefinition> firstByKey = new HashMap<>();
        Map<TypeDefinition, TypeDefinition> groups = new HashMap<>();
        types.forEach(type -> groups.put(type, firstByKey.computeIfAbsent(key.apply(type), unused -> type)));
        return groups;
    }

    /** The type that stands for all that equal this one. */
    TypeDefinition representative(TypeDefinition type) {
        return first.getOrDefault(type, type);
    }

    boolean same(TypeDefinition one, TypeDefinition other) {
        return representative(one).equals(representative(other));
    }

    int size() {
        return first.size();
    }
}
