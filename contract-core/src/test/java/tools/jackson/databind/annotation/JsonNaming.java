package tools.jackson.databind.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands in for the annotation of Jackson 3 that has this name. */
@Retention(RetentionPolicy.RUNTIME)
public @interface JsonNaming {}
