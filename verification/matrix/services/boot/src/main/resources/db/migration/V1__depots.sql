-- Only for the row that has Flyway, which refuses a database in which someone else has already made tables.
CREATE TABLE depots (name VARCHAR(100) PRIMARY KEY);
