package io.github.amqpcontract.processor;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;

/** Checks one class against the contract that its {@code @Handles} names. */
final class HandlerClassCheck {
    private static final Set<String> HANDLER_TYPES = Set.of(
            SourceField.WORKER + "Handler", SourceField.WORKER + "BatchHandler", SourceField.WORKER + "RpcHandler");
    private static final Set<String> DELIVERY_TYPES =
            Set.of(SourceField.WORKER + "Delivery", SourceField.WORKER + "Request");

    private final ProcessingEnvironment environment;
    private final TypeElement type;
    private final List<ExecutableElement> unused;

    HandlerClassCheck(ProcessingEnvironment environment, TypeElement type) {
        this.environment = environment;
        this.type = type;
        this.unused = ElementFilter.methodsIn(environment.getElementUtils().getAllMembers(type)).stream()
                .filter(method ->
                        Collections.disjoint(method.getModifiers(), Set.of(Modifier.PRIVATE, Modifier.STATIC)))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** A subclass that only inherits the annotation has been checked as its superclass. */
    void run() {
        for (AnnotationMirror annotation : type.getAnnotationMirrors()) {
            // The compiler reports a class that it cannot find.
            if (SourceField.rawName(annotation.getAnnotationType()).equals(SourceField.WORKER + "Handles")
                    && value(annotation, "value").map(AnnotationValue::getValue).orElse(null)
                            instanceof DeclaredType contract
                    && contract.getKind() == TypeKind.DECLARED) {
                check(annotation, (TypeElement) contract.asElement());
            }
        }
    }

    private void check(AnnotationMirror annotation, TypeElement contract) {
        List<SourceField> fields =
                ElementFilter.fieldsIn(environment.getElementUtils().getAllMembers(contract)).stream()
                        .flatMap(field -> SourceField.of(environment.getTypeUtils(), field).stream())
                        .toList();
        List<String> names = fields.stream().map(SourceField::name).toList();
        if (fields.isEmpty()) {
            environment
                    .getMessager()
                    .printMessage(
                            Diagnostic.Kind.ERROR,
                            contract.getSimpleName()
                                    + " has no public static subscription, command or RPC. Name the contract's class in @Handles.",
                            type,
                            annotation);
            return;
        }
        List<String> only = new ArrayList<>();
        for (Object element : value(annotation, "only")
                .map(given -> given.getValue() instanceof List<?> list ? list : List.of())
                .orElse(List.of())) {
            AnnotationValue name = (AnnotationValue) element;
            only.add(name.getValue().toString());
            if (!names.contains(name.getValue().toString())) {
                environment
                        .getMessager()
                        .printMessage(
                                Diagnostic.Kind.ERROR,
                                "only names " + name.getValue() + ", which is no subscription, command or RPC of "
                                        + contract.getSimpleName() + ". It has " + String.join(", ", names) + ".",
                                type,
                                annotation,
                                name);
            }
        }
        List<SourceField> wanted = fields.stream()
                .filter(field -> only.isEmpty() || only.contains(field.name()))
                .toList();
        List<String> missing = new ArrayList<>();
        List<String> lacks = new ArrayList<>();
        for (SourceField field : wanted) {
            String source = contract.getSimpleName() + "." + field.name();
            if (!checkMethods(field, source)) {
                missing.add(field.signature());
                lacks.add(type.getSimpleName() + " has no method for " + source + ". Write: " + field.signature());
            }
        }
        if (!lacks.isEmpty()) {
            // The compiler may show only the first error for one place.
            error(type, String.join("\n", lacks));
        }
        unused.stream()
                .filter(this::looksLikeAHandler)
                .forEach(method -> error(
                        method,
                        method.getSimpleName() + " looks like a handler, but is named after none of "
                                + String.join(", ", only.isEmpty() ? names : only) + " in " + contract.getSimpleName()
                                + ". Rename it, or make it private."
                                + (missing.isEmpty() ? "" : " It may be meant as: " + String.join(" or ", missing))));
    }

    /** False if no method has the field's name. */
    private boolean checkMethods(SourceField field, String source) {
        List<ExecutableElement> named = take(field::isHandledBy);
        List<ExecutableElement> fitting =
                named.stream().filter(method -> field.fits(typeOf(method))).toList();
        if (!named.isEmpty() && fitting.size() != 1) {
            ExecutableElement blamed = fitting.isEmpty() ? named.get(0) : fitting.get(1);
            error(
                    blamed,
                    blamed.getSimpleName() + (fitting.isEmpty() ? " does not fit " : " is there twice for ") + source
                            + ". Write: " + field.signature());
        }
        take(field::hasOptionsFrom).stream()
                .filter(method -> !field.fitsOptions(typeOf(method)))
                .forEach(method -> error(
                        method,
                        method.getSimpleName() + " does not fit " + source + ". Write: " + field.optionsSignature()));
        return !named.isEmpty();
    }

    private boolean looksLikeAHandler(ExecutableElement element) {
        ExecutableType method = typeOf(element);
        String result = SourceField.rawName(method.getReturnType());
        if (method.getParameterTypes().size() != 1) {
            return method.getParameterTypes().isEmpty() && HANDLER_TYPES.contains(result);
        }
        TypeMirror given = method.getParameterTypes().get(0);
        return SourceField.rawName(given).equals(SourceField.WORKER + "ConsumeOptions")
                || (result.equals(SourceField.CORE + "Result")
                        && DELIVERY_TYPES.contains(SourceField.rawName(SourceField.elementOrItself(given))));
    }

    private List<ExecutableElement> take(Predicate<String> name) {
        List<ExecutableElement> taken = unused.stream()
                .filter(method -> name.test(method.getSimpleName().toString()))
                .toList();
        unused.removeAll(taken);
        return taken;
    }

    /** With a superclass's type variables filled in. */
    private ExecutableType typeOf(ExecutableElement method) {
        return (ExecutableType) environment.getTypeUtils().asMemberOf((DeclaredType) type.asType(), method);
    }

    private static Optional<AnnotationValue> value(AnnotationMirror annotation, String name) {
        return annotation.getElementValues().entrySet().stream()
                .filter(given -> given.getKey().getSimpleName().contentEquals(name))
                .<AnnotationValue>map(Map.Entry::getValue)
                .findFirst();
    }

    /** An inherited method may have no line in this compile, so the class takes its errors. */
    private void error(Element where, String message) {
        environment
                .getMessager()
                .printMessage(Diagnostic.Kind.ERROR, message, type.equals(where.getEnclosingElement()) ? where : type);
    }
}
