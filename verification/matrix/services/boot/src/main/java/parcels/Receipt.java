package parcels;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** The application's own row, which shares a transaction with a message. */
@Entity
public class Receipt {
    @Id
    private String id = "";

    protected Receipt() {}

    Receipt(String id) {
        this.id = id;
    }
}
