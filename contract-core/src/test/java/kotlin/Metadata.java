package kotlin;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands in for Kotlin's annotation, which the library knows only by its name. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Metadata {}
