package io.github.amqpcontract.sensitive;

import static io.github.amqpcontract.sensitive.SensitivePaths.ANY;
import static io.github.amqpcontract.sensitive.SensitivePaths.ANY_DEPTH;
import static io.github.amqpcontract.sensitive.SensitivePaths.BODY;
import static io.github.amqpcontract.sensitive.SensitivePaths.folded;
import static io.github.amqpcontract.sensitive.SensitivePaths.step;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.codec.SchemaInternals;
import io.github.amqpcontract.codec.model.ObjectProperty;
import io.github.amqpcontract.codec.model.ObjectShape;
import io.github.amqpcontract.codec.model.TypeModel;
import io.github.amqpcontract.codec.model.TypeUse;
import io.github.amqpcontract.codec.model.ValueShape;
import java.lang.reflect.Member;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out the {@link SensitivePaths} of one schema's type. Where the JSON of a value is not known, as under a serializer of
 * its own, the whole value counts. Used once.
 */
public final class SensitivePathFinder {
    /** Under {@code @JsonUnwrapped}, the fields of an object stand among its owner's, between a prefix and a suffix. */
    private record Place(String path, String prefix, String suffix) {
        Place(String path) {
            this(path, "", "");
        }
    }

    private record Visit(ObjectShape object, Place place) {}

    private final DeserializationConfig reading;

    /** Whether a name counts at any depth, which is how the paths of a recursive or very large type stay few. */
    private final boolean byNameAlone;

    private final Set<String> paths = new TreeSet<>();
    private final Set<Visit> visited = new HashSet<>();
    private int length;

    private SensitivePathFinder(DeserializationConfig reading, boolean byNameAlone) {
        this.reading = reading;
        this.byNameAlone = byNameAlone;
    }

    /** A field that only a later version marks is as sensitive in an earlier one, so all versions share their paths. */
    public static SensitivePaths find(Schema<?> schema) {
        return schema.upgrades().values().stream().map(SensitivePaths::of).reduce(ofType(schema), SensitivePaths::and);
    }

    private static SensitivePaths ofType(Schema<?> schema) {
        TypeUse root = SchemaInternals.model(schema).map(TypeModel::root).orElse(null);
        // It has another format, or a problem.
        if (root == null) {
            boolean marked = schema.type() != null && SensitiveMarks.areWithin(schema.type(), new HashSet<>());
            return marked ? SensitivePaths.of(List.of(BODY)) : SensitivePaths.NONE;
        }
        if (!holdsMarks(root)) {
            return SensitivePaths.NONE;
        }
        DeserializationConfig reading = schema.mapper().getDeserializationConfig();
        SensitivePathFinder finder = new SensitivePathFinder(reading, false);
        finder.value(root, new Place(BODY));
        if (finder.isOverfull()) {
            finder = new SensitivePathFinder(reading, true);
            finder.value(root, new Place(BODY));
        }
        return SensitivePaths.of(finder.paths);
    }

    /** Why the schema's marks cannot be honoured. */
    public static List<String> problems(Schema<?> schema) {
        return SchemaInternals.model(schema).stream()
                .flatMap(model -> model.alternatives().stream())
                .flatMap(use -> use.shape() instanceof ObjectShape object ? Stream.of(object) : Stream.empty())
                .flatMap(object -> object.properties().stream()
                        .filter(property -> property.declared() != null
                                && property.declared().isMessageId())
                        .filter(property -> isMarked(object, property) || holdsMarks(property.value()))
                        .map(property -> object.rawClass().getSimpleName() + "." + property.name()
                                + ": the @MessageId cannot be @Sensitive, because logs and tools name a message by its id."
                                + " Use another value for the id."))
                .toList();
    }

    /** Half of the header is left for the paths of earlier versions, and of a producer's own type. */
    private boolean isOverfull() {
        return !byNameAlone && length > SensitivePaths.MAX_LENGTH / 2;
    }

    private void value(TypeUse use, Place place) {
        if (place.path.length() > SensitivePaths.MAX_LENGTH / 2) {
            length += place.path.length();
        }
        if (isOverfull() || !holdsMarks(use)) {
            return;
        }
        ValueShape shape = use.shape();
        if (shape instanceof ValueShape.Maybe maybe) {
            value(maybe.content(), place);
        } else if (shape instanceof ValueShape.Many many) {
            value(many.element(), place);
        } else if (shape instanceof ValueShape.Table table && !holdsMarks(table.key())) {
            value(table.content(), underAnyName(place));
        } else if (shape instanceof ValueShape.Union union && union.inclusion() != null) {
            for (ValueShape.Case each : union.cases().values()) {
                // A case that is published on a route of its own has no wrapper.
                value(each.content(), place);
                if (union.inclusion() == JsonTypeInfo.As.WRAPPER_OBJECT) {
                    value(each.content(), underAnyName(place));
                }
            }
        } else if (shape instanceof ObjectShape object && use.form() == null && !object.isFlat()) {
            if (visited.add(new Visit(object, place))) {
                object(object, place);
            }
        } else {
            whole(use, place.path);
            if (shape instanceof ObjectShape object) {
                object.headers().forEach(header -> header(object, header));
            }
        }
    }

    private void object(ObjectShape object, Place place) {
        Set<String> unseen = new TreeSet<>(SensitiveMarks.names(object.rawClass()));
        for (ObjectProperty property : propertiesOf(object).toList()) {
            boolean marked = isMarked(object, property);
            unseen.removeIf(name -> isCalled(property, name));
            JsonUnwrapped unwrapped = property.unwrapped();
            if (!marked && !holdsMarks(property.value())) {
                continue;
            }
            if (property.role() == ObjectProperty.Role.HEADER) {
                header(object, property);
            } else if (property.role() == ObjectProperty.Role.INNER || (marked && unwrapped != null)) {
                whole(property.value(), place.path);
            } else if (unwrapped != null) {
                value(
                        property.value(),
                        new Place(place.path, place.prefix + unwrapped.prefix(), unwrapped.suffix() + place.suffix));
            } else {
                for (String name : namesOf(object, property)) {
                    if (marked) {
                        whole(property.value(), under(place, name));
                    } else {
                        value(property.value(), new Place(under(place, name)));
                    }
                }
            }
        }
        // Such a value is read and never written, as a password may be.
        unseen.forEach(name -> add(under(place, name)));
    }

    private void header(ObjectShape owner, ObjectProperty header) {
        if (isMarked(owner, header) || holdsMarks(header.value())) {
            add(SensitivePaths.HEADERS + step(header.wireName()));
        }
    }

    private void whole(TypeUse use, String path) {
        boolean hasKeys = anyWithin(
                use,
                inner -> inner.shape() instanceof ValueShape.Table || inner.shape() instanceof ValueShape.FreeForm);
        add(hasKeys ? path + SensitivePaths.WITH_KEYS : path);
    }

    private void add(String path) {
        length += paths.add(path) ? path.length() + 1 : 0;
    }

    private String under(Place place, String name) {
        return (byNameAlone ? BODY + "." + ANY_DEPTH : place.path) + "." + step(place.prefix + name + place.suffix);
    }

    private Place underAnyName(Place place) {
        return new Place(byNameAlone ? place.path : place.path + "." + ANY);
    }

    /** Every name under which the property is written or read. */
    private Set<String> namesOf(ObjectShape owner, ObjectProperty property) {
        Set<String> names = new TreeSet<>(Set.of(property.wireName()));
        JsonAlias own = property.declared() == null ? null : property.declared().annotation(JsonAlias.class);
        if (own != null) {
            names.addAll(List.of(own.value()));
        }
        for (BeanPropertyDefinition read : reading.introspect(owner.type()).findProperties()) {
            if (read.getPrimaryMember() != null
                    && (names.contains(read.getName()) || property.isCalled(read.getInternalName()))) {
                names.add(read.getName());
                List<PropertyName> aliases =
                        reading.getAnnotationIntrospector().findPropertyAliases(read.getPrimaryMember());
                Objects.requireNonNullElse(aliases, List.<PropertyName>of())
                        .forEach(alias -> names.add(alias.getSimpleName()));
            }
        }
        return names;
    }

    private static boolean isMarked(ObjectShape owner, ObjectProperty property) {
        return SensitiveMarks.names(owner.rawClass()).stream().anyMatch(name -> isCalled(property, name));
    }

    private static boolean isCalled(ObjectProperty property, String foldedName) {
        return foldedName.equals(folded(property.name()))
                || foldedName.equals(folded(((Member) property.accessor()).getName()))
                || (property.declared() != null
                        && foldedName.equals(folded(property.declared().name())));
    }

    private static boolean holdsMarks(TypeUse use) {
        return anyWithin(use, inner -> {
            if (inner.shape() instanceof ObjectShape object && inner.form() == null && !object.isFlat()) {
                return !SensitiveMarks.names(object.rawClass()).isEmpty();
            }
            return SensitiveMarks.areWithin(inner.type().getRawClass(), new HashSet<>());
        });
    }

    private static boolean anyWithin(TypeUse use, Predicate<TypeUse> test) {
        return anyWithin(use, test, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private static boolean anyWithin(TypeUse use, Predicate<TypeUse> test, Set<ValueShape> seen) {
        return test.test(use)
                || (seen.add(use.shape()) && inside(use.shape()).anyMatch(inner -> anyWithin(inner, test, seen)));
    }

    private static Stream<TypeUse> inside(ValueShape shape) {
        if (shape instanceof ObjectShape object) {
            return propertiesOf(object).map(ObjectProperty::value);
        } else if (shape instanceof ValueShape.Maybe maybe) {
            return Stream.of(maybe.content());
        } else if (shape instanceof ValueShape.Many many) {
            return Stream.of(many.element());
        } else if (shape instanceof ValueShape.Table table) {
            return Stream.of(table.key(), table.content());
        }
        return shape instanceof ValueShape.Union union
                ? union.cases().values().stream().map(ValueShape.Case::content)
                : Stream.empty();
    }

    private static Stream<ObjectProperty> propertiesOf(ObjectShape object) {
        return Stream.concat(
                object.properties().stream(),
                object.body().stream().filter(property -> property.role() == ObjectProperty.Role.COMPUTED));
    }
}
