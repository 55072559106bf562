/**
 * Records to and from JSON and headers. {@code Planner} examines a type once and gives a {@code Shape}; Jackson reads
 * and writes the body; a {@code Walk} over the shape finds what is missing or breaks a constraint.
 */
@NullMarked
package io.github.amqpcontract.codec;

import org.jspecify.annotations.NullMarked;
