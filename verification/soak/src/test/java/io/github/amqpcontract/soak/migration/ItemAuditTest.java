package io.github.amqpcontract.soak.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.soak.migration.ItemAudit.Effect;
import io.github.amqpcontract.soak.migration.ItemAudit.Outage;
import io.github.amqpcontract.soak.migration.Release.Lane;
import java.util.List;
import org.junit.jupiter.api.Test;

class ItemAuditTest {
    private static final List<String> SENT = List.of("sent a", "sent b");
    private static final Effect FIRST = new Effect("a", Lane.LEDGER, "k", 1);
    private static final Effect SECOND = new Effect("b", Lane.LEDGER, "k", 2);

    private static String violations(List<String> journal, Effect... effects) {
        return String.join(
                "\n",
                ItemAudit.check(journal, List.of(effects), List.of(new Outage(100, 200)), List.of())
                        .violations());
    }

    @Test
    void findsALossASecondEffectAndAnOvertakenItem() {
        assertThat(violations(SENT, FIRST, SECOND)).isEmpty();
        assertThat(violations(SENT, FIRST)).isEqualTo("1 had no effect, such as [b]");
        assertThat(violations(SENT, FIRST, SECOND, FIRST)).isEqualTo("1 had a second effect, such as [a]");
        assertThat(violations(SENT, SECOND, FIRST)).contains("1 came after a later one");
    }

    @Test
    void excusesAFailedPublishOnlyDuringAnOutage() {
        assertThat(violations(List.of("failed 90 110 a: timeout"))).isEmpty();
        assertThat(violations(List.of("failed 210 220 a: unroutable"))).contains("failed with no outage");
    }
}
