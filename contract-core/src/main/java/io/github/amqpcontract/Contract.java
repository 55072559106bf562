package io.github.amqpcontract;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.check.CheckedContract;
import io.github.amqpcontract.check.ContractParts;
import io.vavr.Lazy;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** The exchanges, queues and message types that a team has agreed on. Immutable and thread-safe. */
public final class Contract {
    private final String name;
    private final Consumer<ContractParts> parts;
    private final boolean typeScript;
    private final boolean springAmqp;
    private final Lazy<Result<Topology, ContractError>> checked = Lazy.of(this::runChecks);

    private Contract(String name, Consumer<ContractParts> parts, boolean typeScript, boolean springAmqp) {
        this.name = name;
        this.parts = parts;
        this.typeScript = typeScript;
        this.springAmqp = springAmqp;
    }

    /**
     * The parts in a class's public static fields. They are read on first use, so the contract can be a field of that
     * class too. The fields' names label errors and generated documents.
     */
    public static Contract of(Class<?> holder) {
        return new Contract(
                holder == null ? "Contract" : holder.getSimpleName(), all -> all.addFields(holder), false, false);
    }

    /** These parts, and the exchanges, queues and bindings that follow from them. */
    public static Contract of(Part... parts) {
        List<Part> given = parts == null ? Collections.singletonList(null) : Arrays.asList(parts.clone());
        return new Contract("Contract", all -> given.forEach(all::addUnnamed), false, false);
    }

    /** The parts of both. It is compatible with TypeScript, or with Spring AMQP, if either is. */
    public Contract and(Contract other) {
        Contract second = other == null ? new Contract(name, all -> all.addUnnamed(null), false, false) : other;
        return new Contract(
                name, parts.andThen(second.parts), typeScript || second.typeScript, springAmqp || second.springAmqp);
    }

    /**
     * Declares exactly what the TypeScript library would, so that either side can start first. That gives up
     * at-least-once dead-lettering on the broker, our delivery limits, and wait queues that cannot lose a retry.
     */
    public Contract compatibleWithTypeScript() {
        return new Contract(name, parts, true, springAmqp);
    }

    /**
     * Exchanges messages with services that use Spring AMQP's JSON converter. Every schema is read as
     * {@link Schema#lenient()}, JSON messages name their class in {@code __TypeId__}, and the reply to a failed RPC makes a
     * {@code RabbitTemplate} throw. It changes no declaration.
     */
    public Contract compatibleWithSpringAmqp() {
        return new Contract(name, parts, typeScript, true);
    }

    /** The simple name of its class, or {@code Contract}. */
    public String name() {
        return name;
    }

    /** Checks everything that needs no broker. An Err lists every problem; an Ok has the warnings. */
    @CheckReturnValue
    public Result<Topology, ContractError> check() {
        return checked.get();
    }

    private Result<Topology, ContractError> runChecks() {
        return CheckedContract.of(parts, typeScript, new PackageAccess()).map(parts -> new Topology(parts, springAmqp));
    }

    @Override
    public String toString() {
        return name;
    }
}
