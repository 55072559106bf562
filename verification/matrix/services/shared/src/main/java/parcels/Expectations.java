package parcels;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Checks that end the service when they fail. A test library would add to the class path that is being tried. */
final class Expectations {
    private Expectations() {}

    static void expect(String what, Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new IllegalStateException(what + " should be " + expected + ", and is " + actual);
        }
    }

    static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(30)) {
                throw new IllegalStateException("Waited in vain for " + what);
            }
            Thread.sleep(10);
        }
    }
}
