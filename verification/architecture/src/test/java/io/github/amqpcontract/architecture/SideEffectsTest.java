package io.github.amqpcontract.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SideEffectsTest {
    @Test
    void theCoreDoesNoInputOrOutput() {
        List<JavaClass> core = PublishedModule.named("core").classes();

        assertThat(core).isNotEmpty();
        assertThat(SideEffects.INPUT_AND_OUTPUT.in(core)).isEmpty();
    }

    @Test
    void eachKindIsFoundInACallAFieldAMethodReferenceOrAnotherClass() {
        assertThat(effectsOf(ReadsAFile.class)).containsExactly(SideEffects.INPUT_AND_OUTPUT);
        assertThat(effectsOf(HoldsALock.class)).containsExactly(SideEffects.THREADS_AND_LOCKS);
        assertThat(effectsOf(RollsDice.class)).containsExactly(SideEffects.RANDOMNESS);
        assertThat(effectsOf(AsksAnotherForTheTime.class)).containsExactly(SideEffects.CLOCKS);
        assertThat(effectsOf(AddsDurations.class)).isEmpty();
    }

    private static Stream<SideEffects> effectsOf(Class<?> type) {
        JavaClass imported =
                new ClassFileImporter().importClasses(type, ReadsTheClock.class).get(type);
        return Stream.of(
                        SideEffects.INPUT_AND_OUTPUT,
                        SideEffects.THREADS_AND_LOCKS,
                        SideEffects.CLOCKS,
                        SideEffects.RANDOMNESS)
                .filter(effects -> !effects.in(List.of(imported)).isEmpty());
    }

    interface ReadsAFile {
        default String read() throws IOException {
            return Files.readString(Path.of("notes.txt"));
        }
    }

    record HoldsALock(Lock lock) {}

    interface RollsDice {
        default DoubleSupplier dice() {
            return Math::random;
        }
    }

    interface ReadsTheClock {
        static long now() {
            return System.nanoTime();
        }
    }

    interface AsksAnotherForTheTime {
        default long deadline() {
            return ReadsTheClock.now() + 1;
        }
    }

    interface AddsDurations {
        default Duration twice(Duration wait) {
            return wait.plus(wait);
        }
    }
}
