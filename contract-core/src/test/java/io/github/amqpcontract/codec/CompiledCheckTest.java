package io.github.amqpcontract.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.json.JsonMappers;
import io.github.amqpcontract.codec.model.TypeModel;
import io.github.amqpcontract.codec.model.ValueShape;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CompiledCheckTest {
    sealed interface Payment {}

    record Cash(@Positive long cents) implements Payment {}

    record Card(@NotBlank String holder, double fee) implements Payment {}

    record Basket(
            String name,
            @Nullable @Size(max = 2) String note,
            Optional<@Positive Integer> floor,
            @Size(max = 2) List<Payment> payments,
            List<@Nullable String> tags,
            Optional<Basket> inner) {}

    private final ValueShape shape = TypeModel.of(Basket.class, JsonMappers.mapper(List.of(), false))
            .root()
            .shape();
    private final CompiledCheck shortcut = new CompiledCheck(shape);
    private final Random random = new Random(1);

    @Test
    void passesNothingThatAWalkRefusesAndEveryUsualPayloadThatItAccepts() {
        int passed = 0;
        int refused = 0;
        for (int i = 0; i < 2_000; i++) {
            int levels = random.nextInt(8);
            int maxNesting = random.nextBoolean() ? 64 : 1 + random.nextInt(8);
            Basket basket = basket(levels);
            boolean valid = walks(basket, maxNesting);
            boolean passes = shortcut.passes(basket, maxNesting);
            if (!valid || (levels < 4 && maxNesting == 64)) {
                assertThat(passes).as("%s within %d", basket, maxNesting).isEqualTo(valid);
            }
            passed += passes ? 1 : 0;
            refused += valid ? 0 : 1;
        }
        assertThat(passed).isGreaterThan(200);
        assertThat(refused).isGreaterThan(200);
    }

    @Test
    void leavesAnotherClassToTheWalk() {
        assertThat(shortcut.passes(new Cash(1), 64)).isFalse();
    }

    private boolean walks(Basket basket, int maxNesting) {
        try {
            PayloadValidator.check(shape, basket, maxNesting, true);
            return true;
        } catch (InvalidPayloadException refusal) {
            return false;
        }
    }

    private Basket basket(int levels) {
        List<Payment> payments = new ArrayList<>();
        for (int i = mostly(random.nextInt(3), 3); i > 0; i--) {
            Payment card = new Card(mostly("Ann", " "), mostly(0.5, Double.NaN));
            payments.add(mostly(random.nextBoolean() ? new Cash(mostly(5, 0)) : card, null));
        }
        List<String> tags = new ArrayList<>();
        tags.add(random.nextBoolean() ? null : mostly("gift", "\ud800"));
        return new Basket(
                mostly("first", null),
                random.nextBoolean() ? null : mostly("ok", "too long"),
                mostly(random.nextBoolean() ? Optional.empty() : Optional.of(mostly(2, -2)), null),
                mostly(payments, null),
                tags,
                levels == 0 ? Optional.empty() : Optional.of(basket(levels - 1)));
    }

    private <V> V mostly(V good, V bad) {
        return random.nextInt(40) == 0 ? bad : good;
    }
}
