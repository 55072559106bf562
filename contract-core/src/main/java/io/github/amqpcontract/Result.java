package io.github.amqpcontract;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.CheckReturnValue;
import io.vavr.control.Either;
import io.vavr.control.Try;
import io.vavr.control.Validation;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a call came to: a value, an expected and typed error, or a defect (infrastructure, or a bug).
 *
 * <p>A function given to {@code map}, {@code flatMap}, {@code mapErr}, {@code recover} or {@code recoverDefect} may
 * throw; the result is then a Defect.
 *
 * @param <T> the value of a success
 * @param <E> the expected error
 */
@CheckReturnValue
public sealed interface Result<T extends @Nullable Object, E> {
    /** A success. */
    record Ok<T extends @Nullable Object, E>(T value) implements Result<T, E> {}

    /** A failure that the caller is expected to handle. */
    record Err<T extends @Nullable Object, E>(E error) implements Result<T, E> {}

    /** A failure of the infrastructure, or a bug. */
    record Defect<T extends @Nullable Object, E>(Throwable cause) implements Result<T, E> {}

    /** A success with no value. */
    @SuppressWarnings("NullAway") // null is the only Void
    static <E> Result<Void, E> ok() {
        return new Ok<>(null);
    }

    /** A success. */
    static <T extends @Nullable Object, E> Result<T, E> ok(T value) {
        return new Ok<>(value);
    }

    /** An expected failure. */
    static <T extends @Nullable Object, E> Result<T, E> err(E error) {
        return new Err<>(error);
    }

    /** An unexpected failure. */
    static <T extends @Nullable Object, E> Result<T, E> defect(Throwable cause) {
        return new Defect<>(cause);
    }

    /** A success becomes Ok and a failure a Defect. */
    static <T extends @Nullable Object, E> Result<T, E> fromTry(Try<? extends T> attempt) {
        return guarded(() -> attempt.isSuccess() ? ok(attempt.get()) : defect(attempt.getCause()));
    }

    /** Right becomes Ok and left an Err. */
    static <T extends @Nullable Object, E> Result<T, E> fromEither(Either<? extends E, ? extends T> either) {
        return guarded(() -> either.isRight() ? ok(either.get()) : err(either.getLeft()));
    }

    /** Valid becomes Ok and invalid an Err. */
    static <T extends @Nullable Object, E> Result<T, E> fromValidation(
            Validation<? extends E, ? extends T> validation) {
        return guarded(() -> validation.isValid() ? ok(validation.get()) : err(validation.getError()));
    }

    default boolean isOk() {
        return this instanceof Ok;
    }

    default boolean isErr() {
        return this instanceof Err;
    }

    default boolean isDefect() {
        return this instanceof Defect;
    }

    /** Applies the function for this case. What that function throws reaches the caller. */
    @CanIgnoreReturnValue
    default <R extends @Nullable Object> R match(
            Function<? super T, ? extends R> ok,
            Function<? super E, ? extends R> err,
            Function<? super Throwable, ? extends R> defect) {
        if (this instanceof Ok<T, E> success) {
            return ok.apply(success.value());
        }
        if (this instanceof Err<T, E> failure) {
            return err.apply(failure.error());
        }
        return defect.apply(((Defect<T, E>) this).cause());
    }

    /** Transforms the value of an Ok. */
    default <U extends @Nullable Object> Result<U, E> map(Function<? super T, ? extends U> function) {
        return flatMap(value -> ok(function.apply(value)));
    }

    /** Continues an Ok with a step that can fail. */
    default <U extends @Nullable Object> Result<U, E> flatMap(Function<? super T, ? extends Result<U, E>> function) {
        return guarded(() -> this.<Result<U, E>>match(function, Result::err, Result::defect));
    }

    /** Transforms the error of an Err. */
    default <F> Result<T, F> mapErr(Function<? super E, ? extends F> function) {
        return guarded(() -> this.<Result<T, F>>match(Result::ok, error -> err(function.apply(error)), Result::defect));
    }

    /** Turns an Err into an Ok. A Defect stays. */
    default Result<T, E> recover(Function<? super E, ? extends T> function) {
        return this instanceof Err<T, E> failure ? guarded(() -> ok(function.apply(failure.error()))) : this;
    }

    /** Replaces a Defect with another result. */
    default Result<T, E> recoverDefect(Function<? super Throwable, ? extends Result<T, E>> function) {
        return this instanceof Defect<T, E> defect ? guarded(() -> function.apply(defect.cause())) : this;
    }

    /**
     * The value of an Ok.
     *
     * @throws RuntimeException a Defect's own cause if that is unchecked; otherwise an {@link IllegalStateException}
     *     that describes the error or wraps the cause
     */
    @CanIgnoreReturnValue
    default T getOrThrow() {
        if (this instanceof Ok<T, E> success) {
            return success.value();
        }
        Throwable cause = toTry().getCause();
        throw cause instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(cause);
    }

    /** Ok as a success; an Err as a failure that describes it; a Defect as a failure with its cause. */
    default Try<T> toTry() {
        return match(Try::success, error -> failure(new IllegalStateException(String.valueOf(error))), Result::failure);
    }

    /** Ok as right and Err as left, inside a {@code Try} that fails for a Defect. */
    default Try<Either<E, T>> toEither() {
        return match(
                value -> Try.success(Either.right(value)), error -> Try.success(Either.left(error)), Result::failure);
    }

    /** Ok as valid and Err as invalid, inside a {@code Try} that fails for a Defect. */
    default Try<Validation<E, T>> toValidation() {
        return toEither().map(Validation::fromEither);
    }

    private static <V extends @Nullable Object> Try<V> failure(Throwable cause) {
        // Vavr rethrows what it deems fatal instead of holding it.
        boolean fatal = cause instanceof Error || cause instanceof InterruptedException || cause == null;
        return Try.failure(fatal ? new IllegalStateException(cause) : cause);
    }

    private static <V extends @Nullable Object, F> Result<V, F> guarded(Supplier<? extends Result<V, F>> step) {
        try {
            return Objects.requireNonNull(step.get(), "the function returned null instead of a Result");
        } catch (Throwable thrown) {
            return defect(thrown);
        }
    }
}
