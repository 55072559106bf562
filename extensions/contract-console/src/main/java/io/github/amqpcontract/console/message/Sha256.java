package io.github.amqpcontract.console.message;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The one digest that the console uses. */
public final class Sha256 {
    private Sha256() {}

    public static MessageDigest start() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError("Every JVM has SHA-256", impossible);
        }
    }
}
