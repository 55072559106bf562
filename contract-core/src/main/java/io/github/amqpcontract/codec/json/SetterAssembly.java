package io.github.amqpcontract.codec.json;

import static java.lang.invoke.MethodType.methodType;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.introspect.AnnotatedConstructor;
import com.fasterxml.jackson.databind.util.ClassUtil;
import io.github.amqpcontract.codec.json.FieldTable.Entry;
import io.github.amqpcontract.codec.json.FieldTable.WhenMissing;
import io.github.amqpcontract.codec.model.JacksonMappings;
import io.github.amqpcontract.codec.reflect.JavaClass;
import io.github.amqpcontract.codec.reflect.JavaTypes;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills a bean or a builder. Its parts are that very object.
 *
 * @param build null unless it is a builder
 */
record SetterAssembly(
        JacksonBean jacksons, FieldTable table, @Nullable Method build) implements ObjectAssembly {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    @Override
    public Object start(JsonParser json, DeserializationContext context) throws IOException {
        Object bean = jacksons.getValueInstantiator().createUsingDefault(context);
        json.assignCurrentValue(bean);
        return bean;
    }

    @Override
    public Object put(Object bean, Entry field, @Nullable Object value) throws IOException {
        Object next = Objects.requireNonNull(field.property()).setAndReturn(bean, value);
        return build == null ? bean : next;
    }

    @Override
    public void takeOther(Object bean, String name, JsonParser json, DeserializationContext context)
            throws IOException {
        jacksons.takeOther(bean, name, json, context);
    }

    @Override
    public boolean needsTokens() {
        return jacksons.hasAnySetter();
    }

    @Override
    public @Nullable Object finish(Object bean, JsonParser json, DeserializationContext context) throws IOException {
        try {
            return build == null ? bean : build.invoke(bean);
        } catch (ReflectiveOperationException e) {
            throw jacksons.refusal(Objects.requireNonNullElse(e.getCause(), e), context);
        }
    }

    /** A deserializer of the user's may look at the bean that is being filled. */
    @Override
    public boolean takesValuesLater() {
        return table.written.stream()
                .allMatch(entry -> JacksonMappings.isJacksons(
                        Objects.requireNonNull(entry.property()).getValueDeserializer()));
    }

    @Override
    public boolean canDoWithout(Entry field) {
        return field.whenMissing() == WhenMissing.NOTHING;
    }

    @Override
    public @Nullable MethodHandle maker() throws ReflectiveOperationException {
        if (!jacksons.hasPlainInstantiator()
                || JavaClass.of(jacksons.handledType()).singleton() != null
                || !(jacksons.getValueInstantiator().getDefaultCreator() instanceof AnnotatedConstructor creator)
                || !Stream.of(table.entries).allMatch(entry -> table.written.contains(entry) || canDoWithout(entry))) {
            return null;
        }
        MethodHandle bean = LOOKUP.unreflectConstructor(creator.getAnnotated()).asType(methodType(Object.class));
        for (Entry entry : table.written) {
            bean = MethodHandles.collectArguments(setter(entry), 0, bean);
        }
        bean = build == null ? bean : MethodHandles.filterReturnValue(bean, JavaTypes.getter(build));
        MethodHandle fail = LOOKUP.bind(this, "fail", methodType(Object.class, Throwable.class, MessageParser.class));
        return MethodHandles.catchException(
                MethodHandles.dropArguments(bean, 0, MessageParser.class), Throwable.class, fail);
    }

    @SuppressWarnings("DoNotCallSuggester") // it is the handler of a method handle
    Object fail(Throwable thrown, MessageParser json) throws JsonMappingException {
        throw jacksons.refusal(thrown, json.context());
    }

    /** Takes the bean and a value, and gives the bean to go on with. */
    private MethodHandle setter(Entry entry) throws ReflectiveOperationException {
        Member member = Objects.requireNonNull(entry.property()).getMember().getMember();
        MethodHandle set = member instanceof Method method
                ? LOOKUP.unreflect(method).asFixedArity()
                : LOOKUP.unreflectSetter((Field) member);
        MethodHandle same = MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, Object.class);
        MethodHandle next = LOOKUP.bind(this, "next", MethodType.genericMethodType(2));
        MethodHandle put = MethodHandles.catchException(
                MethodHandles.foldArguments(
                        MethodHandles.dropArguments(next, 2, Object.class), set.asType(same.type())),
                Throwable.class,
                LOOKUP.bind(this, "refuse", methodType(Object.class, Entry.class, Throwable.class))
                        .bindTo(entry));
        MethodHandle isMissing = LOOKUP.findVirtual(Object.class, "equals", methodType(boolean.class, Object.class))
                .bindTo(MISSING);
        return MethodHandles.guardWithTest(MethodHandles.dropArguments(isMissing, 0, Object.class), same, put);
    }

    Object next(@Nullable Object returned, Object bean) {
        return build == null || returned == null ? bean : returned;
    }

    @SuppressWarnings("DoNotCallSuggester") // it is the handler of a method handle
    Object refuse(Entry entry, Throwable thrown) throws JsonMappingException {
        throw table.at(entry, ClassUtil.getRootCause(thrown));
    }
}
