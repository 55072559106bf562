import org.jspecify.annotations.NullMarked;

/** Private database servers for this project's tests, soak and benchmarks. */
@NullMarked
module io.github.amqpcontract.postgres {
    requires transitive com.zaxxer.hikari;
    requires transitive java.sql;
    requires transitive org.jspecify;

    exports io.github.amqpcontract.databases;
    exports io.github.amqpcontract.postgres;
}
