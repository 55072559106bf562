package io.github.amqpcontract.worker.async;

import io.github.amqpcontract.worker.BatchHandler;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.RpcHandler;
import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes handlers of Kotlin's {@code suspend} functions. contract-kotlin implements it, so that the worker needs no Kotlin. */
public interface SuspendMethods {
    /** A {@code suspend} function with one parameter, as the JVM sees it. */
    interface Call {
        @Nullable
        Object invoke(Object argument, Object continuation) throws Throwable;
    }

    Handler<Object> handler(Call method);

    BatchHandler<Object> batchHandler(Call method);

    RpcHandler<Object, Object, Object> rpcHandler(Call method);

    /** Empty if that loader lacks contract-kotlin or kotlinx.coroutines. */
    static Optional<SuspendMethods> find(ClassLoader loader) {
        try {
            // A module cannot provide a service of one that it only optionally requires, so it is found by name.
            Class.forName("kotlinx.coroutines.Job", false, loader);
            return Optional.of(Class.forName("io.github.amqpcontract.kotlin.coroutines.CoroutineMethods", true, loader)
                    .asSubclass(SuspendMethods.class)
                    .getConstructor()
                    .newInstance());
        } catch (ReflectiveOperationException missing) {
            return Optional.empty();
        }
    }

    /** The compiler gives such a function a last parameter, through which it returns. */
    static boolean isSuspend(Method method) {
        Class<?>[] parameters = method.getParameterTypes();
        return parameters.length > 0
                && parameters[parameters.length - 1].getName().equals("kotlin.coroutines.Continuation");
    }
}
