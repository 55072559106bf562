package io.github.amqpcontract.processor;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Types;

/**
 * A subscription, command or RPC in a contract class, and the methods that can handle it. The worker has the same rules for
 * loaded classes.
 *
 * @param arguments the payload's type, and for an RPC also the reply's and the error's
 */
record SourceField(Types types, String name, List<? extends TypeMirror> arguments) {
    static final String CORE = "io.github.amqpcontract.";
    static final String WORKER = CORE + "worker.";

    private static final Set<String> KINDS =
            Set.of(CORE + "Subscription", CORE + "Command", CORE + "Source", CORE + "Rpc");

    static Optional<SourceField> of(Types types, VariableElement field) {
        return field.getModifiers().containsAll(Set.of(Modifier.PUBLIC, Modifier.STATIC))
                        && KINDS.contains(rawName(field.asType()))
                        && !argumentsOf(field.asType()).isEmpty()
                ? Optional.of(new SourceField(types, field.getSimpleName().toString(), argumentsOf(field.asType())))
                : Optional.empty();
    }

    /** Empty for what is no class or interface. */
    static String rawName(TypeMirror type) {
        return type.getKind() == TypeKind.DECLARED
                ? ((TypeElement) ((DeclaredType) type).asElement())
                        .getQualifiedName()
                        .toString()
                : "";
    }

    /** With {@code ? extends} taken off. */
    static List<? extends TypeMirror> argumentsOf(TypeMirror type) {
        return type.getKind() != TypeKind.DECLARED
                ? List.of()
                : ((DeclaredType) type)
                        .getTypeArguments().stream()
                                .map(argument -> argument.getKind() == TypeKind.WILDCARD
                                        ? Objects.requireNonNullElse(
                                                ((WildcardType) argument).getExtendsBound(), argument)
                                        : argument)
                                .toList();
    }

    /** {@code ORDER_PLACED} gives {@code orderPlaced}. */
    private String camelCase() {
        String words = name.equals(name.toUpperCase(Locale.ROOT)) ? name.toLowerCase(Locale.ROOT) : name;
        return Pattern.compile("_+(.)")
                .matcher(words)
                .replaceAll(next -> Matcher.quoteReplacement(next.group(1).toUpperCase(Locale.ROOT)));
    }

    boolean isHandledBy(String method) {
        return method.equals(camelCase()) || method.equals(camelCase() + "_");
    }

    boolean hasOptionsFrom(String method) {
        return method.equals(camelCase() + "Options");
    }

    boolean fits(ExecutableType method) {
        TypeMirror result = method.getReturnType();
        List<? extends TypeMirror> given = method.getParameterTypes();
        if (arguments.size() > 1) {
            return given.isEmpty()
                    ? is(result, WORKER + "RpcHandler", arguments)
                    : given.size() == 1
                            && is(given.get(0), WORKER + "Request", arguments)
                            && is(result, CORE + "Result", arguments.subList(1, 3));
        }
        if (given.isEmpty()) {
            return is(result, WORKER + "Handler", arguments) || is(result, WORKER + "BatchHandler", arguments);
        }
        return given.size() == 1
                && is(elementOrItself(given.get(0)), WORKER + "Delivery", arguments)
                && rawName(result).equals(CORE + "Result")
                && argumentsOf(result).stream()
                        .map(SourceField::rawName)
                        .toList()
                        .equals(List.of("java.lang.Void", WORKER + "HandlerError"));
    }

    static TypeMirror elementOrItself(TypeMirror type) {
        return rawName(type).equals("java.util.List") && !argumentsOf(type).isEmpty()
                ? argumentsOf(type).get(0)
                : type;
    }

    boolean fitsOptions(ExecutableType method) {
        return method.getParameterTypes().size() == 1
                && is(method.getParameterTypes().get(0), WORKER + "ConsumeOptions", arguments.subList(0, 1))
                && is(method.getReturnType(), WORKER + "ConsumeOptions", arguments.subList(0, 1));
    }

    private boolean is(TypeMirror type, String raw, List<? extends TypeMirror> wanted) {
        List<? extends TypeMirror> given = argumentsOf(type);
        return rawName(type).equals(raw)
                && given.size() == wanted.size()
                && IntStream.range(0, given.size())
                        .allMatch(index -> types.isSameType(given.get(index), wanted.get(index)));
    }

    String signature() {
        String method = camelCase() + (SourceVersion.isKeyword(camelCase()) ? "_" : "");
        return arguments.size() == 1
                ? "public Result<Void, HandlerError> " + method + "(Delivery<" + spelled(0, 1) + "> delivery)"
                : "public Result<" + spelled(1, 3) + "> " + method + "(Request<" + spelled(0, 3) + "> request)";
    }

    String optionsSignature() {
        String options = "ConsumeOptions<" + spelled(0, 1) + ">";
        return "public " + options + " " + camelCase() + "Options(" + options + " options)";
    }

    /** Without packages. */
    private String spelled(int from, int to) {
        return arguments.subList(from, to).stream()
                .map(type -> type.toString().replaceAll("\\b\\p{Ll}\\w*\\.", ""))
                .collect(Collectors.joining(", "));
    }
}
