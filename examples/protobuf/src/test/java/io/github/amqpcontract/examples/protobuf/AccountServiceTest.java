package io.github.amqpcontract.examples.protobuf;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.CallError;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.examples.protobuf.messages.BalanceQuery;
import io.github.amqpcontract.examples.protobuf.messages.Paid;
import io.github.amqpcontract.examples.protobuf.messages.UnknownAccount;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.util.List;
import org.junit.jupiter.api.Test;

@AmqpTest
class AccountServiceTest {
    @Test
    void addsUpPaymentsAndAnswersForTheirAccounts(TestBroker broker) {
        broker.start(new AccountService().worker());
        Client client = broker.client(Accounts.CONTRACT);

        for (Paid paid : List.of(paid("A-1", 500), paid("A-1", 500), paid("A-2", 250), paid("A-3", -1))) {
            client.publish(Accounts.PAID, paid).getOrThrow();
        }
        broker.awaitQuiet();

        assertThat(client.call(Accounts.BALANCE, query("ann"), ofSeconds(30))
                        .getOrThrow()
                        .getCents())
                .isEqualTo(750);
        assertThat(client.call(Accounts.BALANCE, query("bob"), ofSeconds(30)))
                .isEqualTo(Result.err(new CallError.Declared<>(
                        UnknownAccount.newBuilder().setAccount("bob").build())));
        assertThat(broker.awaitDeadLetter(Accounts.BOOK).routingKey()).isEqualTo("order.eu.paid");
    }

    private static Paid paid(String order, long cents) {
        return Paid.newBuilder()
                .setOrderId(order)
                .setAccount("ann")
                .setRegion("eu")
                .setCents(cents)
                .build();
    }

    private static BalanceQuery query(String account) {
        return BalanceQuery.newBuilder().setAccount(account).build();
    }
}
