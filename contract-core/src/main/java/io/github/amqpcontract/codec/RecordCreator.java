package io.github.amqpcontract.codec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.PropertyValueBuffer;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import io.github.amqpcontract.Header;
import io.github.amqpcontract.ValidationError.Issue;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills in a record's headers, and names all its missing components before its constructor can trip over one. */
final class RecordCreator extends ValueInstantiator.Delegating {
    private static final long serialVersionUID = 1;

    private enum Source {
        REQUIRED,
        OPTIONAL,
        HEADER,
        IGNORED
    }

    private final Class<?> type;
    private final Source[] sources;
    private final String[] components;

    RecordCreator(ValueInstantiator creator, DeserializationConfig config, BeanDescription bean) {
        super(creator);
        type = bean.getBeanClass();
        SettableBeanProperty[] properties = creator.getFromObjectArguments(config);
        JsonIgnoreProperties.Value ignorals = config.getDefaultPropertyIgnorals(type, bean.getClassInfo());
        sources = new Source[properties.length];
        components = new String[properties.length];
        for (int i = 0; i < properties.length; i++) {
            SettableBeanProperty property = properties[i];
            RecordComponent component =
                    property.getMember() instanceof AnnotatedParameter parameter ? JavaTypes.of(parameter) : null;
            if (component == null) {
                component = JavaTypes.named(type, property.getName());
            }
            boolean ignored = property.isIgnorable()
                    || bean.getIgnoredPropertyNames().contains(property.getName())
                    || (ignorals != null
                            && ignorals.findIgnoredForDeserialization().contains(property.getName()));
            sources[i] = source(component, ignored, config, property);
            components[i] = component == null ? "" : component.getName();
        }
    }

    private static Source source(
            @Nullable RecordComponent component,
            boolean ignored,
            DeserializationConfig config,
            SettableBeanProperty property) {
        if (component != null && component.isAnnotationPresent(Header.class)) {
            return Source.HEADER;
        }
        if (ignored) {
            return Source.IGNORED;
        }
        boolean optional = component == null
                || JavaTypes.mayBeAbsent(component)
                || Boolean.TRUE.equals(config.getAnnotationIntrospector().hasAnySetter(property.getMember()));
        return optional ? Source.OPTIONAL : Source.REQUIRED;
    }

    @Override
    public Object createFromObjectWith(
            DeserializationContext context, SettableBeanProperty[] properties, PropertyValueBuffer values)
            throws IOException {
        List<Issue> issues = new ArrayList<>(0);
        for (int i = 0; i < properties.length; i++) {
            SettableBeanProperty property = properties[i];
            if (sources[i] == Source.REQUIRED) {
                if (!values.hasParameter(property) || values.getParameter(property) == null) {
                    issues.add(Issue.of(property.getName(), PayloadValidator.REQUIRED));
                }
            } else if (sources[i] == Source.HEADER
                    && context.getAttribute(ComponentRoles.Received.class)
                            instanceof ComponentRoles.Received received) {
                values.assignParameter(property, received.header(type, components[i], issues));
            } else if (sources[i] != Source.OPTIONAL) {
                Class<?> raw = property.getType().getRawClass();
                values.assignParameter(
                        property,
                        raw.isPrimitive()
                                ? JavaTypes.zero(raw)
                                : property.getNullValueProvider().getAbsentValue(context));
            }
        }
        if (!issues.isEmpty()) {
            throw new InvalidPayloadException(issues);
        }
        Object[] arguments = values.getParameters(properties);
        try {
            return delegate().createFromObjectWith(context, arguments);
        } catch (ValueInstantiationException e) {
            if (e.getCause() instanceof NullPointerException) {
                refuseNullElement(properties, arguments);
            }
            throw e;
        }
    }

    /** A constructor's {@code List.copyOf} throws without saying where the null was. */
    private static void refuseNullElement(SettableBeanProperty[] properties, Object[] arguments)
            throws InvalidPayloadException {
        for (int i = 0; i < arguments.length; i++) {
            int index = arguments[i] instanceof Collection<?> items ? new ArrayList<>(items).indexOf(null) : -1;
            if (index >= 0) {
                throw new InvalidPayloadException(
                        properties[i].getName() + "[" + index + "]", PayloadValidator.REQUIRED);
            }
        }
    }
}
