/**
 * Jakarta constraints. This is the only package that uses Hibernate Validator, and only
 * {@code ConstraintApplicability} reads the wording of its exceptions.
 */
@NullMarked
package io.github.amqpcontract.codec.constraint;

import org.jspecify.annotations.NullMarked;
