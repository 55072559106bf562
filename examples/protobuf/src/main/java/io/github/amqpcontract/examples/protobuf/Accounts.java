package io.github.amqpcontract.examples.protobuf;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Event;
import io.github.amqpcontract.Exchange;
import io.github.amqpcontract.Queue;
import io.github.amqpcontract.Rpc;
import io.github.amqpcontract.Subscription;
import io.github.amqpcontract.examples.protobuf.messages.Balance;
import io.github.amqpcontract.examples.protobuf.messages.BalanceQuery;
import io.github.amqpcontract.examples.protobuf.messages.Paid;
import io.github.amqpcontract.examples.protobuf.messages.UnknownAccount;
import io.github.amqpcontract.protobuf.Protobuf;

/** The service's contract. Its message classes are generated from accounts.proto. */
public final class Accounts {
    static final Exchange ORDERS = Exchange.topic("orders");

    public static final Event<Paid> PAID =
            Event.of(ORDERS, "order.{region}.paid", Protobuf.schema(Paid.getDefaultInstance()));

    public static final Subscription<Paid> BOOK =
            PAID.consumedBy(Queue.quorum("accounts").deadLetterQueue());

    public static final Rpc<BalanceQuery, Balance, UnknownAccount> BALANCE = Rpc.of(
            Queue.classic("balances").deadLetterQueue(),
            Protobuf.schema(BalanceQuery.getDefaultInstance()),
            Protobuf.schema(Balance.getDefaultInstance()),
            Protobuf.schema(UnknownAccount.getDefaultInstance()));

    public static final Contract CONTRACT = Contract.of(Accounts.class);

    private Accounts() {}
}
