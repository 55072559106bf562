package io.github.amqpcontract.jdbc.handling;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.HandlerError;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A connection as a handler gets it: it cannot end the transaction, and it stops working when the handler returns. */
public final class GuardedConnection implements InvocationHandler, AutoCloseable {
    private final Connection real;
    private final Connection lent;
    private volatile boolean over;
    private volatile @Nullable SQLException misuse;
    private volatile @Nullable Throwable failedWrite;

    GuardedConnection(Connection real) {
        this.real = real;
        this.lent = proxy(Connection.class, this);
    }

    Connection connection() {
        return lent;
    }

    /**
     * If this is a handler's connection, its transaction will not commit unless it rolls back to a savepoint. Most
     * databases undo only the failed statement, so a handler that ignored the failure would commit without its message.
     */
    public static void forbidCommit(@Nullable Connection connection, Throwable cause) {
        if (connection != null
                && Proxy.isProxyClass(connection.getClass())
                && Proxy.getInvocationHandler(connection) instanceof GuardedConnection guarded) {
            guarded.failedWrite = cause;
        }
    }

    /** The handler's outcome, unless it tried to end the transaction or is Ok after a write of ours failed. */
    Result<Void, HandlerError> judge(Result<Void, HandlerError> outcome) {
        Throwable objection = misuse == null && outcome.isOk() ? failedWrite : misuse;
        return objection == null ? outcome : Result.defect(objection);
    }

    @Override
    public void close() {
        over = true;
    }

    @Override
    public @Nullable Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
        String name = method.getName();
        if (name.equals("close")) {
            return null;
        }
        if (over && name.equals("isClosed")) {
            return true;
        }
        if (name.equals("commit")
                || name.equals("abort")
                || (name.equals("rollback") && method.getParameterCount() == 0)
                || (name.equals("setAutoCommit") && arguments[0].equals(true))) {
            SQLException refusal = new SQLException(
                    "The handler called " + name + "() on its connection, whose transaction"
                            + " also records the message. Return Ok to commit it, or an error to roll it back.",
                    "2D000");
            misuse = refusal;
            throw refusal;
        }
        Object result = forward(self, real, method, arguments);
        if (name.equals("rollback")) {
            failedWrite = null;
        }
        return result instanceof Statement statement && method.getReturnType().isInterface()
                ? proxy(
                        method.getReturnType(),
                        (it, call, values) ->
                                call.getName().equals("getConnection") ? lent : forward(it, statement, call, values))
                : result;
    }

    @SuppressWarnings("ReferenceEquality") // a proxy equals only itself
    private @Nullable Object forward(Object self, Object target, Method method, Object[] arguments) throws Throwable {
        String name = method.getName();
        if (name.equals("equals")) {
            return self == arguments[0];
        }
        if (over && method.getDeclaringClass() != Object.class && !name.equals("close")) {
            throw new SQLException("This connection was for one call of a handler, which has returned.", "55000");
        }
        if (name.equals("unwrap") && ((Class<?>) arguments[0]).isInstance(self)) {
            return self;
        }
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw Objects.requireNonNull(thrown.getCause());
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(GuardedConnection.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
