package io.github.amqpcontract;

import io.github.amqpcontract.wire.Arguments;
import io.github.amqpcontract.wire.ExchangeTypes;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An exchange. Durable unless it says otherwise. Immutable. */
public final class Exchange implements Part {
    /** The broker's nameless exchange, which routes to the queue that the key names. */
    static final Exchange DEFAULT = of("", ExchangeTypes.DEFAULT);

    private static final Exchange MISSING = of("", ExchangeTypes.MISSING);

    private record Spec(
            String name,
            String type,
            boolean durable,
            boolean autoDelete,
            boolean internal,
            boolean existing,
            Map<String, Object> arguments,
            @Nullable Exchange alternate) {}

    private final Spec spec;

    private Exchange(Spec spec) {
        this.spec = spec;
    }

    /** Routes by patterns over the key's dot-separated words: {@code *} is one word, {@code #} any number. */
    public static Exchange topic(String name) {
        return of(name, ExchangeTypes.TOPIC);
    }

    /** Routes by the exact key. */
    public static Exchange direct(String name) {
        return of(name, ExchangeTypes.DIRECT);
    }

    /** Routes to everything bound to it. */
    public static Exchange fanout(String name) {
        return of(name, ExchangeTypes.FANOUT);
    }

    /** Routes by the message's headers; see {@link Subscription#matchAll}. */
    public static Exchange headers(String name) {
        return of(name, ExchangeTypes.HEADERS);
    }

    /**
     * An exchange of a type that a plugin adds, such as {@code x-consistent-hash}. A binding's key is passed on as it is,
     * and the check assumes that any message may take any binding.
     */
    public static Exchange ofType(String name, String type) {
        return of(name, Objects.toString(type, ""));
    }

    private static Exchange of(@Nullable String name, String type) {
        return new Exchange(new Spec(Objects.toString(name, ""), type, true, false, false, false, Map.of(), null));
    }

    static Exchange orMissing(@Nullable Exchange exchange) {
        return exchange == null ? MISSING : exchange;
    }

    /** Whether it survives a broker restart. Default true. */
    public Exchange durable(boolean durable) {
        return flags(durable, spec.autoDelete, spec.internal, spec.existing);
    }

    /** The broker deletes it when its last binding goes. */
    public Exchange autoDelete() {
        return flags(spec.durable, true, spec.internal, spec.existing);
    }

    /** Only other exchanges may route to it. */
    public Exchange internal() {
        return flags(spec.durable, spec.autoDelete, true, spec.existing);
    }

    /**
     * Someone else declares this exchange. We check that it is there and never declare it, so what is given here only
     * describes it. The contract's bindings to it are still ours to declare.
     */
    public Exchange existing() {
        return flags(spec.durable, spec.autoDelete, spec.internal, true);
    }

    /** Passes any argument to the broker. */
    public Exchange argument(String name, Object value) {
        return with(Arguments.with(spec.arguments, name, value), spec.alternate);
    }

    /** Messages that match no binding here go to that exchange. */
    public Exchange alternate(Exchange alternate) {
        Exchange target = orMissing(alternate);
        return with(Arguments.with(spec.arguments, Arguments.ALTERNATE_EXCHANGE, target.name()), target);
    }

    private Exchange flags(boolean durable, boolean autoDelete, boolean internal, boolean existing) {
        return new Exchange(new Spec(
                spec.name, spec.type, durable, autoDelete, internal, existing, spec.arguments, spec.alternate));
    }

    private Exchange with(Map<String, Object> arguments, @Nullable Exchange alternate) {
        return new Exchange(new Spec(
                spec.name,
                spec.type,
                spec.durable,
                spec.autoDelete,
                spec.internal,
                spec.existing,
                arguments,
                alternate));
    }

    /** The name; empty for the default exchange, which RPC requests use. */
    public String name() {
        return spec.name;
    }

    /**
     * {@code topic}, {@code direct}, {@code fanout}, {@code headers} or a plugin's type. It is {@code default} for the
     * default exchange, and {@code unknown} for one that only a queue's raw argument names.
     */
    public String type() {
        return spec.type;
    }

    public boolean isDurable() {
        return spec.durable;
    }

    public boolean isAutoDelete() {
        return spec.autoDelete;
    }

    public boolean isInternal() {
        return spec.internal;
    }

    /** Whether it says {@link #existing()}. */
    public boolean isExisting() {
        return spec.existing;
    }

    public Map<String, Object> arguments() {
        return spec.arguments;
    }

    public Optional<Exchange> alternate() {
        return Optional.ofNullable(spec.alternate);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Exchange that && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return spec.name.hashCode();
    }

    @Override
    public String toString() {
        return "exchange \"" + name() + "\"";
    }
}
