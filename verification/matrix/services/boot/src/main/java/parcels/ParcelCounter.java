package parcels;

import io.github.amqpcontract.spring.TransactionalOutbox;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import parcels.Parcels.Treatment;

/** Writes a receipt with JPA, and announces the parcel in the same transaction. */
@Service
class ParcelCounter {
    private final ReceiptRepository receipts;
    private final TransactionalOutbox outbox;

    ParcelCounter(ReceiptRepository receipts, TransactionalOutbox outbox) {
        this.receipts = receipts;
        this.outbox = outbox;
    }

    @Transactional
    public void post(String id) {
        receipts.saveAndFlush(new Receipt(id));
        outbox.add(Parcels.POSTED.message(Parcels.parcel(id, Treatment.ACCEPT)), "counter")
                .getOrThrow();
    }

    @Transactional
    public void postAndCancel(String id) {
        post(id);
        TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
    }
}
