package io.github.amqpcontract.codec.constraint;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.validation.constraints.AssertFalse;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Negative;
import jakarta.validation.constraints.NegativeOrZero;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.hibernate.validator.constraints.CodePointLength;

class QuickChecksTest {
    record Texts(
            @NotBlank String a,
            @NotEmpty String b,
            @Size(min = 2, max = 4) String c,

            @Pattern(regexp = "a.*") @Pattern(regexp = ".*b")
            String d,

            @Email String e) {}

    record Counted(@CodePointLength(min = 1, max = 2) String a) {}

    record Wholes(
            @Positive long a,
            @PositiveOrZero long b,
            @Negative long c,
            @NegativeOrZero long d,
            @Min(-1) @Max(2) long e,

            @DecimalMin("0.5") @DecimalMax(value = "2", inclusive = false)
            long f) {}

    record Reals(
            @Positive double a,
            @PositiveOrZero double b,
            @Negative double c,
            @NegativeOrZero double d,
            @Min(-1) @Max(2) double e,

            @DecimalMin("0.1") @DecimalMax(value = "2", inclusive = false)
            double f) {}

    record Decimals(
            @Positive BigDecimal a,
            @NegativeOrZero BigDecimal b,
            @Min(-1) @Max(2) BigDecimal c,
            @DecimalMin(value = "0.1", inclusive = false) BigDecimal d,
            @Digits(integer = 1, fraction = 1) BigDecimal e) {}

    record Containers(
            @Size(max = 1) List<@NotBlank String> a,
            Optional<@Size(min = 2) String> b,
            @NotEmpty Map<@NotBlank String, @Size(max = 2) String> c,
            @AssertTrue boolean d,
            @AssertFalse boolean e) {}

    private static final Map<Class<?>, DeclaredConstraints> CONSTRAINTS = Map.of(
            Texts.class,
            new DeclaredConstraints(Texts.class),
            Counted.class,
            new DeclaredConstraints(Counted.class),
            Wholes.class,
            new DeclaredConstraints(Wholes.class),
            Reals.class,
            new DeclaredConstraints(Reals.class),
            Decimals.class,
            new DeclaredConstraints(Decimals.class),
            Containers.class,
            new DeclaredConstraints(Containers.class));

    @Example
    void commonConstraintsNeedNoValidator() {
        assertThat(CONSTRAINTS.values()).noneMatch(DeclaredConstraints::needValidator);

        assertThat(quickCheck(Texts.class, "a").test("a")).isTrue();
        assertThat(quickCheck(Texts.class, "e").test("ann.lee+shop@mail.example.org"))
                .isTrue();
    }

    @Property(seed = "1", tries = 500)
    void textThatPassesQuicklyPassesTheValidator(@ForAll("texts") String s) throws Exception {
        compare(new Texts(s, s, s, s, s), false);
        compare(new Counted(s + "😀"), true);
        compare(new Texts(s, s, s, s, s + "@a.b"), false);
        compare(new Texts(s, s, s, s, "a@" + s), false);
        compare(new Containers(List.of(s), Optional.of(s), Map.of(s, s), s.isEmpty(), s.isEmpty()), false);
    }

    @Property(seed = "2", tries = 300)
    void numbersGetTheValidatorsVerdict(@ForAll("numbers") BigDecimal n) throws Exception {
        long w = n.longValue();
        compare(new Wholes(w, w, w, w, w, w), true);
        compare(new Decimals(n, n, n, n, n), true);
        double near = n.doubleValue();
        for (double r : new double[] {near, -near, Math.nextUp(near), Math.nextDown(near)}) {
            compare(new Reals(r, r, r, r, r, r), false);
        }
    }

    private static Predicate<Object> quickCheck(Class<?> type, String component) {
        return CONSTRAINTS.get(type).quickChecks(component::equals).get(0).test();
    }

    private static void compare(Record value, boolean exact) throws ReflectiveOperationException {
        List<String> broken = HibernateValidation.violations(value, false).stream()
                .map(HibernateValidation.Violation::property)
                .toList();
        for (RecordComponent component : value.getClass().getRecordComponents()) {
            boolean quick = quickCheck(value.getClass(), component.getName())
                    .test(component.getAccessor().invoke(value));
            if (quick || exact) {
                assertThat(broken.contains(component.getName()))
                        .as("%s of %s", component.getName(), value)
                        .isEqualTo(!quick);
            }
        }
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "a", "b", "9", " ", "\0", "\u2003", "\u00a0", "@", ".", "-", "_", "+", "é", "a".repeat(60))
                .list()
                .ofMaxSize(5)
                .map(pieces -> String.join("", pieces));
    }

    @Provide
    Arbitrary<BigDecimal> numbers() {
        return Arbitraries.integers()
                .between(-25, 25)
                .flatMap(digits ->
                        Arbitraries.integers().between(-1, 2).map(scale -> BigDecimal.valueOf(digits, scale)));
    }
}
