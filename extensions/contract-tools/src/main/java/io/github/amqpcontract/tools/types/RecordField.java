package io.github.amqpcontract.tools.types;

import com.palantir.javapoet.AnnotationSpec;
import java.util.List;
import java.util.Optional;

/**
 * A component of a generated record.
 *
 * @param wireName the name of its field or header
 * @param annotations Jackson's and the library's
 */
record RecordField(
        String name,
        String wireName,
        boolean header,
        ValueType type,
        List<AnnotationSpec> annotations,
        Optional<String> description) {}
