/**
 * Records to and from JSON and headers. {@code TypeExaminer} examines a type once and gives a {@code ValueShape}. Jackson
 * reads and writes the body, and {@code PayloadValidator} finds what is missing or breaks a constraint.
 *
 * <p>Only {@code JacksonMappings} and {@code RecordCreator} use Jackson's internals, and only
 * {@code ConstraintApplicability} reads the wording of Hibernate Validator's exceptions.
 */
@NullMarked
package io.github.amqpcontract.codec;

import org.jspecify.annotations.NullMarked;
