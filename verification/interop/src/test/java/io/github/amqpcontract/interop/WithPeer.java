package io.github.amqpcontract.interop;

import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a peer that has connected and declared nothing. */
@AmqpTest
abstract class WithPeer {
    TestBroker broker;
    NodePeer peer;

    @BeforeEach
    void startPeer(TestBroker broker) throws Exception {
        this.broker = broker;
        this.peer = new NodePeer(broker);
    }

    @AfterEach
    void stopPeer() throws Exception {
        if (peer != null) {
            peer.close();
        }
    }
}
