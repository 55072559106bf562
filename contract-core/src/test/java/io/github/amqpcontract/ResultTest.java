package io.github.amqpcontract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vavr.control.Either;
import io.vavr.control.Try;
import io.vavr.control.Validation;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResultTest {
    private final RuntimeException bug = new IllegalStateException("bug");
    private final Result<Integer, String> ok = Result.ok(1);
    private final Result<Integer, String> err = Result.err("no");
    private final Result<Integer, String> defect = Result.defect(bug);

    @Test
    void eachStepTouchesOnlyItsOwnCase() {
        List<Result<Integer, String>> all = List.of(ok, err, defect);

        assertThat(all.stream().map(each -> each.map(n -> n + 1))).containsExactly(Result.ok(2), err, defect);
        assertThat(all.stream().map(each -> each.mapErr(text -> text + "!")))
                .containsExactly(ok, Result.err("no!"), defect);
        assertThat(all.stream().map(each -> each.recover(String::length))).containsExactly(ok, Result.ok(2), defect);
        assertThat(all.stream().map(each -> each.recoverDefect(cause -> ok))).containsExactly(ok, err, ok);
    }

    @Test
    void aStepThatThrowsGivesADefect() {
        assertThat(ok.map(n -> {
                    throw bug;
                }))
                .isEqualTo(defect);
        assertThat(ok.flatMap(n -> null).isDefect()).isTrue();
    }

    @Test
    void getOrThrowIsUnchecked() {
        assertThatThrownBy(err::getOrThrow)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("no");
        assertThatThrownBy(defect::getOrThrow).isSameAs(bug);
        assertThatThrownBy(Result.defect(new InterruptedException())::getOrThrow)
                .hasCauseInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void convertsToAndFromVavr() {
        assertThat(Result.fromTry(Try.failure(bug))).isEqualTo(defect);
        assertThat(Result.fromEither(Either.left("no"))).isEqualTo(err);
        assertThat(Result.fromValidation(Validation.valid(1))).isEqualTo(ok);
        assertThat(err.toEither().get().getLeft()).isEqualTo("no");
        assertThat(ok.toValidation().get().get()).isEqualTo(1);
        assertThat(defect.toEither().getCause()).isSameAs(bug);
    }
}
