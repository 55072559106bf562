package io.github.amqpcontract.processor;

import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/** Fails the compile if a {@code @Handles} class lacks a handler, or has one of the wrong type. Public only for the compiler. */
@SupportedAnnotationTypes(SourceField.WORKER + "Handles")
public final class HandlesProcessor extends AbstractProcessor {
    /** By name, since elements last only for their round. */
    private final Set<String> unchecked = new LinkedHashSet<>();

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    /** It checks in the last round, when the types that other processors write are there. */
    @Override
    @SuppressWarnings("DoNotClaimAnnotations") // it is ours, and -Xlint:processing warns of one that nobody claims
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (TypeElement annotation : annotations) {
            ElementFilter.typesIn(round.getElementsAnnotatedWith(annotation))
                    .forEach(type -> unchecked.add(type.getQualifiedName().toString()));
        }
        if (round.processingOver()) {
            unchecked.stream()
                    .map(processingEnv.getElementUtils()::getTypeElement)
                    .filter(Objects::nonNull)
                    .forEach(type -> new HandlerClassCheck(processingEnv, type).run());
        }
        return true;
    }
}
