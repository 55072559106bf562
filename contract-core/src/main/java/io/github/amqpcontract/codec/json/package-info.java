/**
 * Jackson, set up to write one form and to read every spelling that has one meaning. Only {@code ConstructorCall} uses
 * Jackson's internals.
 */
@NullMarked
package io.github.amqpcontract.codec.json;

import org.jspecify.annotations.NullMarked;
