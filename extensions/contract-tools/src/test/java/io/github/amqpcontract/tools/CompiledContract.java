package io.github.amqpcontract.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Encoded;
import io.github.amqpcontract.Limits;
import io.github.amqpcontract.Route;
import io.github.amqpcontract.Schema;
import io.github.amqpcontract.Topology;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.tools.ToolProvider;

/** A generated class, compiled as a user would compile it, with every warning an error. */
record CompiledContract(Class<?> holder, GeneratedContract generated) {
    static GeneratedContract.Builder from(Path folder, String document) throws IOException {
        return GeneratedContract.from(
                Files.writeString(folder.resolve("asyncapi.yaml"), document), "com.example", "Api");
    }

    static CompiledContract of(Path folder, String document) throws Exception {
        return of(folder, from(folder, document));
    }

    static CompiledContract of(Path folder, GeneratedContract.Builder builder) throws Exception {
        GeneratedContract generated = builder.generate().getOrThrow();
        Path classes = Files.createTempDirectory(folder, "classes");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int code = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "-proc:none",
                        "-encoding",
                        "US-ASCII",
                        "-Werror",
                        "-Xlint:all,-path,-classfile",
                        "-Xdoclint:all,-missing",
                        "-cp",
                        System.getProperty("java.class.path"),
                        generated.writeTo(classes).getOrThrow().toString());
        assertThat(code)
                .as("%s%n%s", errors.toString(UTF_8), generated.source())
                .isZero();
        ClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, CompiledContract.class.getClassLoader());
        CompiledContract compiled = new CompiledContract(loader.loadClass("com.example.Api"), generated);
        assertThat(compiled.contract().check().isOk())
                .as("%s%n%s", compiled.contract().check(), generated.source())
                .isTrue();
        return compiled;
    }

    Contract contract() throws ReflectiveOperationException {
        return (Contract) holder.getField("CONTRACT").get(null);
    }

    Topology topology() throws ReflectiveOperationException {
        return contract().check().getOrThrow();
    }

    /** The source on one line, so that a test need not know where lines break. */
    String source() {
        return generated
                .source()
                .replaceAll("\\s*\\n\\s*\\.", ".")
                .replaceAll("\\s+", " ")
                .replace("( ", "(")
                .replace(" )", ")");
    }

    String notes() {
        return ContractError.of(generated.notes()).toString();
    }

    /** Reads a message as the route in this field does, and writes it again: the JSON, or else the issues. */
    String reread(String field, String body, Map<String, Object> headers) throws ReflectiveOperationException {
        // Jackson finds a deduced case by its name, with the context class loader.
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(holder.getClassLoader());
        try {
            return reread(
                    ((Route<?>) holder.getField(field).get(null)).schema(),
                    Encoded.builder("", "")
                            .body(body.getBytes(UTF_8))
                            .headers(headers)
                            .build());
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    private static <T> String reread(Schema<T> schema, Encoded message) {
        return schema.decode(message)
                .flatMap(payload -> schema.encode(payload, Limits.defaults()))
                .match(
                        written -> new String(written.body(), UTF_8),
                        issues -> "refused: " + issues,
                        Throwable::toString);
    }
}
