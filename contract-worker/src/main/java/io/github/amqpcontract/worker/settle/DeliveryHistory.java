package io.github.amqpcontract.worker.settle;

/**
 * What a decision has to know of a delivery's past.
 *
 * @param attempt from 1
 * @param returns how often the broker has taken this copy back
 * @param postponements how many of its latest attempts in a row were postponed
 * @param keepsPlace whether a retry has to keep its place in the order
 * @param makesWay whether it has been postponed for so long that a copy should go to the back of the queue
 */
public record DeliveryHistory(int attempt, int returns, int postponements, boolean keepsPlace, boolean makesWay) {}
