package io.github.amqpcontract.spring;

import io.github.amqpcontract.Contract;
import org.springframework.beans.factory.ObjectProvider;

/** Finds the contract that meters and spans take their names from. */
final class ContractBeans {
    private ContractBeans() {}

    /** The only or the primary contract bean, or else all of them joined. */
    static Contract inUse(ObjectProvider<Contract> contracts) {
        return contracts.getIfUnique(
                () -> contracts.orderedStream().reduce(Contract::and).orElseGet(Contract::of));
    }
}
