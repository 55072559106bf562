package io.github.amqpcontract.jdbc.sql;

import java.util.List;

/**
 * Values of which a column must equal one. Given to a statement as one value, it fills all of its own parameters.
 *
 * @param test what follows the column's name, such as {@code IN (?, ?)}
 */
public record ValueList(String test, List<Object> parameters) {}
