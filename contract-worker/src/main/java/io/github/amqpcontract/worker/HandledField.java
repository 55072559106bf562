package io.github.amqpcontract.worker;

import io.github.amqpcontract.Part;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.wire.SourceLanguage;
import io.github.amqpcontract.worker.async.SuspendMethods;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A subscription, command or RPC in a contract class, and the methods that can handle it. contract-processor has the same
 * rules for the compiler's types.
 *
 * @param types the payload's, and for an RPC also the reply's and the error's
 */
record HandledField(String name, Part part, List<Type> types) {
    enum Form {
        ONE,
        BATCH,
        RPC
    }

    static List<HandledField> allOf(Class<?> contract) throws IllegalAccessException {
        List<HandledField> all = new ArrayList<>();
        for (Field field : contract.getFields()) {
            boolean handled = Source.class.isAssignableFrom(field.getType()) || field.getType() == Rpc.class;
            if (handled
                    && Modifier.isStatic(field.getModifiers())
                    && field.getGenericType() instanceof ParameterizedType generic) {
                field.trySetAccessible(); // a public field of a class that is not public itself
                all.add(new HandledField(
                        field.getName(), (Part) field.get(null), List.of(generic.getActualTypeArguments())));
            }
        }
        return all;
    }

    /** {@code ORDER_PLACED} gives {@code orderPlaced}. */
    String methodName() {
        String words = name.equals(name.toUpperCase(Locale.ROOT)) ? name.toLowerCase(Locale.ROOT) : name;
        return Pattern.compile("_+(.)")
                .matcher(words)
                .replaceAll(next -> Matcher.quoteReplacement(next.group(1).toUpperCase(Locale.ROOT)));
    }

    /** A name that is one of Java's keywords takes an underscore. */
    boolean isHandledBy(Method method) {
        return nameOf(method).equals(methodName()) || nameOf(method).equals(methodName() + "_");
    }

    boolean hasOptionsFrom(Method method) {
        return nameOf(method).equals(methodName() + "Options");
    }

    /** Kotlin adds a suffix to a function that is internal, or that has a value class in its signature. */
    static String nameOf(Method method) {
        return SourceLanguage.isKotlin(method.getDeclaringClass())
                ? method.getName().replaceFirst("[$-].*", "")
                : method.getName();
    }

    /** As its source declares them, without a {@code suspend} function's continuation. */
    static int parameterCount(Method method) {
        return method.getParameterCount() - (SuspendMethods.isSuspend(method) ? 1 : 0);
    }

    /** A {@code suspend} function's is the argument of its continuation. */
    static Type resultOf(Method method) {
        if (SuspendMethods.isSuspend(method)
                && method.getGenericParameterTypes()[parameterCount(method)] instanceof ParameterizedType continuation
                && continuation.getActualTypeArguments()[0] instanceof WildcardType result
                && result.getLowerBounds().length == 1) {
            return result.getLowerBounds()[0];
        }
        return method.getGenericReturnType();
    }

    /** Empty if the method's types do not fit. */
    Optional<Form> formOf(Method method) {
        return (types.size() == 1 ? Stream.of(Form.ONE, Form.BATCH) : Stream.of(Form.RPC))
                .filter(form -> fits(method, form))
                .findFirst();
    }

    private boolean fits(Method method, Form form) {
        Type result = resultOf(method);
        if (method.getParameterCount() == 0) {
            return is(
                    result,
                    switch (form) {
                        case ONE -> Handler.class;
                        case BATCH -> BatchHandler.class;
                        case RPC -> RpcHandler.class;
                    },
                    types);
        }
        Type given = method.getGenericParameterTypes()[0];
        boolean takes = switch (form) {
            case ONE -> is(given, Delivery.class, types);
            case BATCH ->
                given instanceof ParameterizedType list
                        && list.getRawType() == List.class
                        && is(bound(list.getActualTypeArguments()[0]), Delivery.class, types);
            case RPC -> is(given, Request.class, types);
        };
        return takes
                && parameterCount(method) == 1
                && is(
                        result,
                        Result.class,
                        form == Form.RPC ? types.subList(1, 3) : List.of(Void.class, HandlerError.class));
    }

    boolean fitsOptions(Method method) {
        return method.getParameterCount() == 1
                && is(method.getGenericParameterTypes()[0], ConsumeOptions.class, types.subList(0, 1))
                && is(method.getGenericReturnType(), ConsumeOptions.class, types.subList(0, 1));
    }

    /** A type variable of a superclass is taken on trust. */
    private static boolean is(Type type, Class<?> raw, List<Type> arguments) {
        return type instanceof ParameterizedType generic
                && generic.getRawType() == raw
                && IntStream.range(0, arguments.size()).allMatch(index -> {
                    Type given = bound(generic.getActualTypeArguments()[index]);
                    return given instanceof TypeVariable<?> || given.equals(bound(arguments.get(index)));
                });
    }

    /** Kotlin writes {@code ? extends} where its types are covariant. */
    private static Type bound(Type type) {
        return type instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : type;
    }

    /** In the language of the class that is to have it. */
    String signature(Class<?> owner, boolean suspend) {
        boolean kotlin = SourceLanguage.isKotlin(owner);
        if (types.size() == 1) {
            return declaration(
                    kotlin,
                    suspend,
                    "",
                    "Delivery<" + spelled(0, 1, kotlin) + ">",
                    "delivery",
                    "Result<Void, HandlerError>");
        }
        return declaration(
                kotlin,
                suspend,
                "",
                "Request<" + spelled(0, 3, kotlin) + ">",
                "request",
                "Result<" + spelled(1, 3, kotlin) + ">");
    }

    String optionsSignature(Class<?> owner) {
        String options = "ConsumeOptions<" + spelled(0, 1, SourceLanguage.isKotlin(owner)) + ">";
        return declaration(SourceLanguage.isKotlin(owner), false, "Options", options, "options", options);
    }

    private String declaration(
            boolean kotlin, boolean suspend, String suffix, String takes, String parameter, String gives) {
        String name = methodName() + suffix;
        return kotlin
                ? (suspend ? "suspend fun " : "fun ") + name + "(" + parameter + ": " + takes + "): " + gives
                : "public " + gives + " " + name + "(" + takes + " " + parameter + ")";
    }

    private String spelled(int from, int to, boolean kotlin) {
        String java = types.subList(from, to).stream()
                .map(type ->
                        type.getTypeName().replaceAll("\\b\\p{Ll}\\w*\\.", "").replace('$', '.'))
                .collect(Collectors.joining(", "));
        return kotlin
                ? java.replace("? extends ", "")
                        .replace("byte[]", "ByteArray")
                        .replaceAll("\\bInteger\\b", "Int")
                        .replaceAll("\\bObject\\b", "Any")
                : java;
    }
}
