package io.github.amqpcontract.worker;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a class whose methods handle a contract's subscriptions, commands and RPCs. Give an instance to
 * {@link Worker.Builder#handlers}. Each method is named after its field, in camel case, and is not private:
 *
 * <pre>{@code
 * Result<Void, HandlerError> bill(Delivery<OrderPlaced> delivery)
 * Result<Void, HandlerError> ship(List<Delivery<Ship>> batch)
 * Result<Price, QuoteError> quote(Request<Quote, Price, QuoteError> request)
 * }</pre>
 *
 * <p>In place of such a method, one with no parameter may return the {@link Handler}, {@link BatchHandler} or
 * {@link RpcHandler}, as an inbox makes it. A method such as {@code ConsumeOptions<Ship> shipOptions(ConsumeOptions<Ship>
 * options)} gives a source its options. Those two kinds are called once.
 *
 * <p>With contract-kotlin and kotlinx.coroutines, a method that takes a delivery, a batch or a request may be a {@code suspend fun}.
 *
 * <p>With contract-processor, a missing or mistyped method fails the compile. Without it, {@code start()} reports the same.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Handles {
    /** The class whose public static fields are the contract. */
    Class<?> value();

    /** The fields that this class handles, by name. By default it handles all. */
    String[] only() default {};
}
