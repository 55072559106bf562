package shop;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.worker.Delivery;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.HandlerError;
import io.github.amqpcontract.worker.Handles;
import io.github.amqpcontract.worker.Request;
import shop.ShopOrders.OrderPlaced;
import shop.ShopOrders.Price;
import shop.ShopOrders.Quote;
import shop.ShopOrders.QuoteError;

@Handles(
        value = ShopOrders.class,
        only = {"BILL", "QUOTE"})
public final class ShopHandlers {
    public Result<Void, HandlerError> bill(Delivery<OrderPlaced> delivery) {
        return delivery.attempt() > 1
                ? ShopService.done("billed " + delivery.payload().orderId() + " for "
                        + delivery.payload().tenant())
                : Handler.retry("gateway down");
    }

    public Result<Price, QuoteError> quote(Request<Quote, Price, QuoteError> request) {
        return request.payload().sku().equals("S-1")
                ? Result.ok(new Price(999))
                : Result.err(new QuoteError.UnknownSku(request.payload().sku()));
    }
}
