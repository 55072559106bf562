package io.github.amqpcontract.testkit.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ProcessSandboxTest {
    /** Starts a child that holds a named pipe open, so that the pipe's end shows the child's. */
    static final class Owner {
        public static void main(String[] pipe) throws IOException, InterruptedException {
            var sandbox = new ProcessSandbox();
            System.out.println(sandbox.folder());
            sandbox.start(new ProcessBuilder("sh", "-c", "exec sleep 60 >\"$0\"", pipe[0]));
            System.out.println("started");
            Thread.sleep(60_000);
        }
    }

    @Test
    @Timeout(40)
    void childrenAndFilesGoWhenTheJvmIsKilled(@TempDir Path temp) throws Exception {
        Path pipe = temp.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Process owner = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Owner.class.getName(),
                        pipe.toString())
                .start();
        Path folder = Path.of(owner.inputReader().readLine());
        assertThat(owner.inputReader().readLine()).isEqualTo("started");
        assertThat(folder).isDirectory();

        try (var child = Files.newInputStream(pipe)) {
            owner.destroyForcibly();

            assertThat(child.read()).isEqualTo(-1);
        }
        await().until(() -> Files.notExists(folder));
    }
}
