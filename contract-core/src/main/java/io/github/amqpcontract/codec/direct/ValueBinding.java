package io.github.amqpcontract.codec.direct;

import com.fasterxml.jackson.databind.JsonMappingException;
import java.io.IOException;

/**
 * How one type is read and written. Reading takes two steps, so that none of the user's constructors has run if the body
 * turns out to need the general path. Immutable once its schema is compiled.
 */
interface ValueBinding {
    /**
     * Parses the value that comes next, which must not be null, and runs none of the user's code.
     *
     * @return what {@link #build} finds it by
     */
    int parse(JsonScanner json, ParsedBody body) throws IOException;

    /** Makes the value, calling constructors in the order in which their objects end in the body. */
    Object build(ParsedBody body, int parsed) throws JsonMappingException;

    /** Writes a value that has been validated. */
    void write(Object value, BodyWriter out) throws Throwable;
}
