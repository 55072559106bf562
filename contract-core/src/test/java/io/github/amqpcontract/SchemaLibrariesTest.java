package io.github.amqpcontract;

import static io.github.amqpcontract.SchemaCalls.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.validation.Validation;
import jakarta.validation.ValidatorFactory;
import jakarta.validation.constraints.Positive;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The libraries around a schema. Other versions of them are tried by {@code ./run matrix}. */
class SchemaLibrariesTest {
    record Count(@Positive int value) {}

    record Greedy(int value) {
        Greedy {
            throw new OutOfMemoryError("in a constructor");
        }
    }

    record Lazy(int value) {
        @Override
        public int value() {
            throw new OutOfMemoryError("in an accessor");
        }
    }

    /** Runs under a class loader that hides a library. */
    public static final class Probe implements Supplier<String> {
        @Override
        public String get() {
            return Contract.of(Command.of(Queue.quorum("counts").deadLetterQueue(), Count.class))
                    .check()
                    .toString();
        }
    }

    @Test
    void theApplicationsOwnValidatorStartsAsJpaStartsIt() {
        try (ValidatorFactory factory = Validation.buildDefaultValidatorFactory()) {
            assertThat(factory.getValidator().validate(new Count(0))).hasSize(1);
        }
    }

    @Test
    void aMissingLibraryIsNamedWithTheVersionsThatWork() throws Exception {
        assertThat(checkWithout("com.fasterxml.jackson.datatype.jsr310."))
                .contains("Jackson 2.17 or later", "no jackson-datatype-jsr310");
        assertThat(checkWithout("com.fasterxml.jackson.core.StreamWriteConstraints"))
                .contains("Jackson 2.17 or later", "jackson-core 2.");
        assertThat(checkWithout("org.hibernate.validator.")).contains("Hibernate Validator 8 or 9");
        assertThat(checkWithout("jakarta.validation.")).contains("Hibernate Validator 8 or 9");
    }

    /** Kotlin's compiler marks each class so, and no reader of that mark is on this class path. */
    @kotlin.Metadata
    static final class Ticket {
        public String seat;
    }

    static final class Sale {
        public List<Ticket> tickets;
    }

    @Test
    void aKotlinClassAtAnyDepthNamesTheModuleThatItNeeds() {
        for (Class<?> type : List.of(Ticket.class, Sale.class)) {
            assertThat(Schema.of(type).problems())
                    .containsExactly(
                            "Ticket is a Kotlin class. Add the dependency io.github.amqpcontract:contract-kotlin.");
        }
    }

    @Test
    void runningOutOfMemoryIsNeverTheMessagesFault() {
        assertThatThrownBy(() -> read(Greedy.class, "{'value':1}")).isInstanceOf(OutOfMemoryError.class);
        assertThatThrownBy(() -> read(Lazy.class, "{'value':1}")).isInstanceOf(OutOfMemoryError.class);
    }

    private static String checkWithout(String hidden) throws Exception {
        ClassLoader tests = SchemaLibrariesTest.class.getClassLoader();
        ClassLoader loader = new ClassLoader(ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                try (InputStream in = tests.getResourceAsStream(name.replace('.', '/') + ".class")) {
                    if (in == null || name.startsWith(hidden)) {
                        throw new ClassNotFoundException(name);
                    }
                    byte[] code = in.readAllBytes();
                    return defineClass(name, code, 0, code.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        };
        Object probe = loader.loadClass(Probe.class.getName()).getConstructor().newInstance();
        return String.valueOf(((Supplier<?>) probe).get());
    }
}
