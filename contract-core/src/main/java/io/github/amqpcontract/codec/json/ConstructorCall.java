package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.PropertyValueBuffer;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.introspect.AnnotatedWithParams;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.issue.IssueText;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaProperty;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import io.github.amqpcontract.codec.reflect.PrimaryConstructor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes an object once its fields are read: with Kotlin's and Lombok's defaults, and with zero for what is ignored. */
final class ConstructorCall extends ValueInstantiator.Delegating {
    private final transient JavaClass owner;

    /** Null unless Jackson calls the constructor that Kotlin gave defaults to. */
    private final transient @Nullable PrimaryConstructor withDefaults;

    /** The parameters that are never read, and those that get their default or zero when they are missing. */
    private final BitSet ignored = new BitSet();

    private final BitSet optional = new BitSet();

    /** For each parameter, its property if that has a default. */
    private final transient @Nullable JavaProperty[] defaults;

    ConstructorCall(ValueInstantiator jacksons, DeserializationConfig config, BeanDescription bean) {
        super(jacksons);
        owner = JavaClass.of(bean.getBeanClass());
        SettableBeanProperty[] parameters =
                Objects.requireNonNullElse(jacksons.getFromObjectArguments(config), new SettableBeanProperty[0]);
        PrimaryConstructor primary = owner.constructor();
        AnnotatedWithParams creator = jacksons.getWithArgsCreator();
        withDefaults = primary != null
                        && primary.withDefaults() != null
                        && creator != null
                        && primary.constructor().equals(creator.getMember())
                ? primary
                : null;
        Set<String> ignoredNames = FieldTables.ignoredNames(config, bean);
        defaults = new JavaProperty[parameters.length];
        for (int i = 0; i < parameters.length; i++) {
            JavaProperty declared = JavaClass.propertyOf(parameters[i].getMember());
            defaults[i] = declared != null && declared.hasDefault() ? declared : null;
            ignored.set(
                    i,
                    owner.isDeclarative()
                            && (parameters[i].isIgnorable() || ignoredNames.contains(parameters[i].getName())));
            optional.set(i, declared != null && (declared.hasDefault() || declared.header() != null));
        }
    }

    @Override
    public Object createUsingDefault(DeserializationContext context) throws IOException {
        Object singleton = owner.singleton();
        return singleton != null ? singleton : super.createUsingDefault(context);
    }

    @Override
    public Object createFromObjectWith(
            DeserializationContext context, SettableBeanProperty[] parameters, PropertyValueBuffer values)
            throws IOException {
        BitSet defaulted = withDefaults == null ? null : new BitSet();
        for (int i = 0; i < parameters.length; i++) {
            if (ignored.get(i) || (optional.get(i) && !values.hasParameter(parameters[i]))) {
                leaveOut(parameters[i], i, values, defaulted, context);
            }
        }
        Object[] arguments = values.getParameters(parameters);
        try {
            return withDefaults == null || defaulted == null
                    ? delegate().createFromObjectWith(context, arguments)
                    : withDefaults.call(arguments, defaulted);
        } catch (ReflectiveOperationException e) {
            throw context.instantiationException(getValueClass(), Objects.requireNonNullElse(e.getCause(), e));
        } catch (ValueInstantiationException e) {
            if (e.getCause() instanceof NullPointerException) {
                refuseNullElement(parameters, arguments);
            }
            throw e;
        }
    }

    private void leaveOut(
            SettableBeanProperty parameter,
            int index,
            PropertyValueBuffer values,
            @Nullable BitSet defaulted,
            DeserializationContext context)
            throws JsonMappingException {
        Class<?> raw = parameter.getType().getRawClass();
        JavaProperty declared = defaults[index];
        Object value = declared == null || defaulted != null ? null : owner.defaultOf(declared, null);
        values.assignParameter(
                parameter,
                value != null
                        ? value
                        : raw.isPrimitive()
                                ? JavaTypes.zero(raw)
                                : parameter.getNullValueProvider().getAbsentValue(context));
        if (declared != null && defaulted != null) {
            defaulted.set(index);
        }
    }

    /** A constructor's {@code List.copyOf} throws without saying where the null was. */
    static void refuseNullElement(SettableBeanProperty[] parameters, Object[] arguments)
            throws InvalidPayloadException {
        for (int i = 0; i < arguments.length; i++) {
            int index = arguments[i] instanceof Collection<?> items ? new ArrayList<>(items).indexOf(null) : -1;
            if (index >= 0) {
                throw new InvalidPayloadException(parameters[i].getName() + "[" + index + "]", IssueText.REQUIRED);
            }
        }
    }
}
