package io.github.amqpcontract.springchecks;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.util.UUID;

/** Nothing here is unique, so an effect that is repeated shows as a second row. */
@Entity
class Invoice {
    @Id
    @GeneratedValue
    UUID id;

    @Column(length = 20)
    String orderId;

    Invoice() {}

    Invoice(String orderId) {
        this.orderId = orderId;
    }
}
