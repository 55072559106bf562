package io.github.amqpcontract.worker;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Source;
import io.github.amqpcontract.client.connection.OptionProblems;
import io.github.amqpcontract.wire.SourceLanguage;
import io.github.amqpcontract.worker.async.SuspendMethods;
import io.github.amqpcontract.worker.handle.Thrown;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks an object's methods against the contract that its {@link Handles} names, and registers them. */
final class HandlerClass {
    private static final Set<Class<?>> HANDLER_TYPES = Set.of(Handler.class, BatchHandler.class, RpcHandler.class);

    private final Object instance;
    private final Class<?> type;
    private final HandlerRegistry registry;
    private final OptionProblems problems;
    private final List<Method> unused;

    private HandlerClass(Object instance, Class<?> type, HandlerRegistry registry, OptionProblems problems) {
        this.instance = instance;
        this.type = type;
        this.registry = registry;
        this.problems = problems;
        this.unused = methods(type);
    }

    static void register(Object instance, HandlerRegistry registry, OptionProblems problems) {
        // A proxy's own methods have lost their type arguments, so they are looked up in the class that it extends.
        Class<?> annotated = Stream.<Class<?>>iterate(instance.getClass(), Objects::nonNull, Class::getSuperclass)
                .filter(type -> type.getDeclaredAnnotation(Handles.class) != null)
                .findFirst()
                .orElse(null);
        if (annotated == null) {
            problems.require(
                    false, "handlers", instance.getClass().getName() + " has no @Handles. Annotate its class.");
            return;
        }
        try {
            new HandlerClass(instance, annotated, registry, problems)
                    .registerAll(annotated.getAnnotation(Handles.class));
        } catch (IllegalAccessException closed) {
            problems.require(
                    false,
                    annotated.getSimpleName(),
                    "cannot be used: " + closed.getMessage()
                            + ". Open its package and the contract's in their module.");
        } catch (Throwable thrown) {
            problems.require(
                    false, annotated.getSimpleName(), "threw " + Thrown.describe(thrown) + " as it was set up.");
        }
    }

    /** Those that are not private, with an override in place of what it overrides. */
    private static List<Method> methods(Class<?> type) {
        Map<List<Object>, Method> bySignature = new LinkedHashMap<>();
        Stream.concat(
                        Stream.<Class<?>>iterate(
                                        type, each -> each != null && each != Object.class, Class::getSuperclass)
                                .flatMap(each -> Stream.of(each.getDeclaredMethods())),
                        Stream.of(type.getMethods()).filter(Method::isDefault))
                .filter(method -> !method.isSynthetic()
                        && !Modifier.isPrivate(method.getModifiers())
                        && !Modifier.isStatic(method.getModifiers()))
                .forEach(method -> bySignature.putIfAbsent(
                        List.of(method.getName(), List.of(method.getParameterTypes())), method));
        return bySignature.values().stream()
                .sorted(Comparator.comparing(Method::toString))
                .collect(Collectors.toList());
    }

    private void registerAll(Handles handles) throws Throwable {
        String contract = handles.value().getSimpleName();
        List<HandledField> fields = HandledField.allOf(handles.value());
        List<String> names = fields.stream().map(HandledField::name).toList();
        List<String> only = List.of(handles.only());
        problems.require(
                !fields.isEmpty(),
                type.getSimpleName(),
                contract
                        + (SourceLanguage.isKotlin(handles.value())
                                ? " has no subscription, command or RPC with @JvmField. Put that on each val of the"
                                        + " contract's object, and name the object in @Handles."
                                : " has no public static subscription, command or RPC. Name the contract's class in"
                                        + " @Handles."));
        only.forEach(name -> problems.require(
                names.contains(name),
                type.getSimpleName(),
                "only names " + name + ", which is no subscription, command or RPC of " + contract + ". It has "
                        + String.join(", ", names) + "."));
        for (HandledField field : fields) {
            if (only.isEmpty() || only.contains(field.name())) {
                register(field, contract + "." + field.name());
            }
        }
        unused.stream()
                .filter(HandlerClass::looksLikeAHandler)
                .forEach(method -> problems.require(
                        false,
                        label(method),
                        "looks like a handler, but is named after none of "
                                + String.join(", ", only.isEmpty() ? names : only) + " in " + contract
                                + ". Rename it, or make it private."));
    }

    private static boolean looksLikeAHandler(Method method) {
        if (HandledField.parameterCount(method) != 1) {
            return method.getParameterCount() == 0 && HANDLER_TYPES.contains(method.getReturnType());
        }
        boolean takesBatch = method.getGenericParameterTypes()[0] instanceof ParameterizedType list
                && list.getRawType() == List.class
                && list.getActualTypeArguments()[0].getTypeName().contains(Delivery.class.getName());
        Class<?> given = method.getParameterTypes()[0];
        boolean givesResult = method.getReturnType() == Result.class
                || (HandledField.resultOf(method) instanceof ParameterizedType result
                        && result.getRawType() == Result.class);
        return given == ConsumeOptions.class || (givesResult && (takesBatch || Delivery.class.isAssignableFrom(given)));
    }

    @SuppressWarnings("unchecked") // the field has checked the methods' types
    private void register(HandledField field, String source) throws Throwable {
        List<Method> named = take(field::isHandledBy);
        List<Method> fitting = named.stream()
                .filter(method -> field.formOf(method).isPresent())
                .toList();
        UnaryOperator<ConsumeOptions<Object>> options = options(field, source);
        if (fitting.size() != 1) {
            String what = named.isEmpty()
                    ? "has no method for "
                    : fitting.isEmpty() ? "does not fit " : "is there twice for ";
            problems.require(
                    false,
                    named.isEmpty() ? type.getSimpleName() : label(named.get(0)),
                    what + source + ". Write: "
                            + field.signature(type, named.stream().anyMatch(SuspendMethods::isSuspend))
                            + (SourceLanguage.isKotlin(type) ? ", with import " + Result.class.getName() : ""));
            return;
        }
        Method method = fitting.get(0);
        MethodHandle bound = bind(method);
        HandledField.Form form = field.formOf(method).orElseThrow();
        Object made = null;
        if (SuspendMethods.isSuspend(method)) {
            made = suspending(method, form, bound);
            if (made == null) {
                return;
            }
        } else if (method.getParameterCount() == 0) {
            made = Objects.requireNonNull(bound.invoke(), method.getName() + "() returned null");
        }
        MethodHandle call = made != null ? bound : bound.asType(MethodType.methodType(Result.class, Object.class));
        switch (form) {
            case ONE ->
                registry.handle(
                        (Source<Object>) field.part(),
                        made != null
                                ? (Handler<Object>) made
                                : delivery -> (Result<Void, HandlerError>) call.invokeExact((Object) delivery),
                        options);
            case BATCH ->
                registry.handleBatch(
                        (Source<Object>) field.part(),
                        made != null
                                ? (BatchHandler<Object>) made
                                : batch -> (Result<Void, HandlerError>) call.invokeExact((Object) batch),
                        options);
            case RPC ->
                registry.serve(
                        (Rpc<Object, Object, Object>) field.part(),
                        made != null
                                ? (RpcHandler<Object, Object, Object>) made
                                : request -> (Result<Object, Object>) call.invokeExact((Object) request),
                        options);
        }
    }

    /** The handler that runs a {@code suspend} function, or null after a problem. */
    private @Nullable Object suspending(Method method, HandledField.Form form, MethodHandle bound) {
        Optional<SuspendMethods> kotlin = SuspendMethods.find(type.getClassLoader());
        if (!problems.require(
                kotlin.isPresent(),
                label(method),
                "is a suspend fun. Add contract-kotlin and kotlinx-coroutines-core to the dependencies.")) {
            return null;
        }
        MethodHandle erased = bound.asType(MethodType.genericMethodType(2));
        SuspendMethods.Call call = (argument, continuation) -> (Object) erased.invokeExact(argument, continuation);
        return switch (form) {
            case ONE -> kotlin.orElseThrow().handler(call);
            case BATCH -> kotlin.orElseThrow().batchHandler(call);
            case RPC -> kotlin.orElseThrow().rpcHandler(call);
        };
    }

    @SuppressWarnings("unchecked") // the field has checked the method's types
    private UnaryOperator<ConsumeOptions<Object>> options(HandledField field, String source) throws Throwable {
        for (Method method : take(field::hasOptionsFrom)) {
            if (problems.require(
                    field.fitsOptions(method),
                    label(method),
                    "does not fit " + source + ". Write: " + field.optionsSignature(type))) {
                ConsumeOptions<Object> given =
                        (ConsumeOptions<Object>) bind(method).invoke(new ConsumeOptions<>());
                return none -> given;
            }
        }
        return none -> none;
    }

    private List<Method> take(Predicate<Method> wanted) {
        List<Method> taken = unused.stream().filter(wanted).toList();
        unused.removeAll(taken);
        return taken;
    }

    private MethodHandle bind(Method method) throws IllegalAccessException {
        HandlerClass.class.getModule().addReads(method.getDeclaringClass().getModule());
        method.trySetAccessible();
        return MethodHandles.lookup().unreflect(method).bindTo(instance);
    }

    private String label(Method method) {
        return type.getSimpleName() + "." + HandledField.nameOf(method);
    }
}
