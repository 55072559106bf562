package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.BeanDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BuilderBasedDeserializer;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.impl.FieldProperty;
import com.fasterxml.jackson.databind.deser.impl.MethodProperty;
import com.fasterxml.jackson.databind.deser.impl.NullsConstantProvider;
import com.fasterxml.jackson.databind.deser.impl.PropertyBasedCreator;
import com.fasterxml.jackson.databind.deser.std.StdValueInstantiator;
import com.fasterxml.jackson.databind.introspect.AnnotatedConstructor;
import io.github.amqpcontract.codec.reflect.JavaClass;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the assembly of a class by what Jackson has found out about it. It extends Jackson's reader only because those
 * findings are in protected members.
 */
final class JacksonBean extends BeanDeserializer {
    private static final Set<Class<?>> PLAIN_PROPERTIES =
            Set.of(CreatorProperty.class, MethodProperty.class, FieldProperty.class);

    private JacksonBean(BeanDeserializerBase jacksons) {
        super(jacksons);
    }

    static ObjectAssembly assembly(BeanDeserializerBase jacksons, FieldTable table, DeserializationContext context) {
        JacksonBean bean = new JacksonBean(jacksons);
        Method build = jacksons.getClass() == BuilderBasedDeserializer.class
                ? JavaClass.buildMethod(bean.handledType())
                : null;
        boolean known = build == null ? jacksons.getClass() == BeanDeserializer.class : build.trySetAccessible();
        if (known && bean.takesEachFieldByItself(table)) {
            if (!bean._nonStandardCreation) {
                return new SetterAssembly(bean, table, build);
            }
            if (build == null
                    && bean._propertyBasedCreator != null
                    && bean.makesItsOwnClass()
                    && !bean.hasAnySetter()) {
                return new CreatorAssembly(bean, table, context);
            }
        }
        return new BufferAssembly(jacksons);
    }

    private boolean takesEachFieldByItself(FieldTable table) {
        for (SettableBeanProperty property : _beanProperties) {
            if (!PLAIN_PROPERTIES.contains(property.getClass())
                    || NullsConstantProvider.isSkipper(property.getNullValueProvider())
                    || (table.exact(property.getName()) == null && !property.isIgnorable())) {
                return false;
            }
        }
        return _unwrappedPropertyHandler == null
                && _externalTypeIdHandler == null
                && _injectables == null
                && _objectIdReader == null
                && !hasViews()
                && !isCaseInsensitive()
                && Stream.of(table.entries).allMatch(entry -> entry.property() != null);
    }

    /** A factory may give a subclass, whose own fields Jackson then goes on to read. */
    private boolean makesItsOwnClass() {
        return _beanType.isFinal() || _valueInstantiator.getWithArgsCreator() instanceof AnnotatedConstructor;
    }

    /** Whether calling its constructor is all there is to do. A module may bring a way of its own to make objects. */
    boolean hasPlainInstantiator() {
        return _valueInstantiator instanceof ConstructorCall
                || _valueInstantiator.getClass() == StdValueInstantiator.class;
    }

    boolean hasAnySetter() {
        return _anySetter != null;
    }

    PropertyBasedCreator creator() {
        return _propertyBasedCreator;
    }

    /** Skips a field that is none of the class's, or gives it to the any-setter. */
    void takeOther(Object beanOrClass, String name, JsonParser json, DeserializationContext context)
            throws IOException {
        handleUnknownVanilla(json, context, beanOrClass, name);
    }

    /** What the user's constructor or builder threw, as Jackson reports it. */
    JsonMappingException refusal(Throwable thrown, DeserializationContext context) {
        return thrown instanceof JsonMappingException own ? own : context.instantiationException(handledType(), thrown);
    }
}
