package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Compiles a class that a test has written. */
final class CompiledSource {
    private CompiledSource() {}

    static URLClassLoader load(Path folder, String className, String source) throws IOException {
        Path file = Files.writeString(folder.resolve(className + ".java"), source);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-nowarn",
                                "-cp",
                                System.getProperty("java.class.path"),
                                file.toString()))
                .isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, CompiledSource.class.getClassLoader());
    }
}
