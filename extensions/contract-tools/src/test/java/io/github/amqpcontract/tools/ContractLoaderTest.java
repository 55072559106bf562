package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Result;
import org.junit.jupiter.api.Test;

class ContractLoaderTest {
    static final class Shared {
        static final Contract WITH_NODE = ShopContract.CONTRACT.compatibleWithTypeScript();
    }

    @Test
    void readsANestedClassThatHasNoContractField() {
        Contract contract = load(TopologyChangesTest.Renamed.class.getName()).getOrThrow();

        assertThat(contract.check().getOrThrow().routes()).hasSize(3);
    }

    @Test
    void takesTheContractInANamedField() {
        assertThat(load(Shared.class.getName() + "#WITH_NODE").getOrThrow()).isSameAs(Shared.WITH_NODE);
    }

    @Test
    void saysWhatItCannotFind() {
        assertThat(load(Shared.class.getCanonicalName()).toString()).contains("not on the class path", "with a $");
        assertThat(load(ShopContract.class.getName() + "#ORDERS").toString())
                .contains("no static Contract in a field named \"ORDERS\"");
        assertThat(load(null).isErr()).isTrue();
    }

    private static Result<Contract, String> load(String name) {
        return ContractLoader.load(name, ContractLoaderTest.class.getClassLoader());
    }
}
