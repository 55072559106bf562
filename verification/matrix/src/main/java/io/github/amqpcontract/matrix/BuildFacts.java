package io.github.amqpcontract.matrix;

import java.nio.file.Path;
import java.util.ResourceBundle;

/** What the build of this module knew. */
final class BuildFacts {
    private static final ResourceBundle FACTS = ResourceBundle.getBundle("build");

    static final Path MODULE = Path.of(FACTS.getString("folder"));
    static final Path CHECKOUT = MODULE.resolve("../..").normalize();
    static final String VERSION = FACTS.getString("version");
    static final Path USERS_REPOSITORY = Path.of(FACTS.getString("repository"));

    private BuildFacts() {}
}
