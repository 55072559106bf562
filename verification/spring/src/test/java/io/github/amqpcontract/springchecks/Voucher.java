package io.github.amqpcontract.springchecks;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Transient;

/** Hibernate takes its id from a table, on a second connection, as it does by default on MySQL. */
@Entity
class Voucher {
    @Id
    @GeneratedValue(strategy = GenerationType.TABLE)
    Long id;

    @Transient
    Runnable whenPersisted = () -> {};

    @PostPersist
    void persisted() {
        whenPersisted.run();
    }
}
