package io.github.amqpcontract.tools.schema;

import com.fasterxml.jackson.databind.introspect.AnnotatedMember;

/**
 * A field of the body, or a header.
 *
 * @param name its name on the wire
 * @param javaName the name of its component or property
 * @param writesNull whether an absent value is written as null rather than left out
 */
record WrittenMember(
        String name, String javaName, AnnotatedMember accessor, TypeUse place, boolean required, boolean writesNull) {}
