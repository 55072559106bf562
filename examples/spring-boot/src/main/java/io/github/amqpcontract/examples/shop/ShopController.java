package io.github.amqpcontract.examples.shop;

import io.github.amqpcontract.client.Client;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ShopController {
    private final Client client;
    private final BillingService billing;

    ShopController(Client client, BillingService billing) {
        this.client = client;
        this.billing = billing;
    }

    @PostMapping(path = "/orders", produces = MediaType.TEXT_PLAIN_VALUE)
    ResponseEntity<String> place(@RequestBody WebShopContract.Order order) {
        return client.publish(WebShopContract.PLACED, order)
                .match(
                        confirmed -> ResponseEntity.accepted().body("Accepted."),
                        invalid -> ResponseEntity.badRequest().body(invalid.toString()),
                        defect -> new ResponseEntity<>("Send it again.", HttpStatus.SERVICE_UNAVAILABLE));
    }

    @GetMapping("/bills")
    Map<String, Long> bills() {
        return billing.bills();
    }
}
