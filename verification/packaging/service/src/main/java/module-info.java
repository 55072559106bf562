module shop {
    requires io.github.amqpcontract.worker;

    // The library reads the contract's fields, and Jackson and the validator read its records.
    opens shop;
}
