package io.github.amqpcontract.examples.shop;

import io.github.amqpcontract.Contract;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class ShopApplication {
    @Bean
    Contract contract() {
        return Contract.of(WebShopContract.class);
    }

    public static void main(String[] arguments) {
        SpringApplication.run(ShopApplication.class, arguments);
    }
}
