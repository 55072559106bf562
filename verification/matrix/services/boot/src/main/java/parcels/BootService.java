package parcels;

import static parcels.Expectations.await;
import static parcels.Expectations.expect;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.spring.ContractHandler;
import io.github.amqpcontract.worker.Worker;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.management.JMException;
import javax.management.ObjectName;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Checks the health component and the outbox, and runs the scenario, on the broker that the argument names. */
@SpringBootApplication
public class BootService {
    public static void main(String[] arguments) throws InterruptedException, JMException {
        try (ConfigurableApplicationContext application =
                SpringApplication.run(BootService.class, "--spring.rabbitmq.addresses=" + arguments[0])) {
            checkHealth("UP");
            checkOutbox(application);
            application
                    .getBean(ParcelScenario.class)
                    .run(application.getBean(Client.class), application.getBean(Worker.class));
            checkHealth("OUT_OF_SERVICE");
            application.getBean(MeterChecks.class).run();
        }
    }

    @Bean
    Contract contract() {
        return Parcels.CONTRACT;
    }

    @Bean
    ParcelScenario scenario() {
        return new ParcelScenario();
    }

    @Bean
    ContractHandler postage() {
        return ContractHandler.serve(Parcels.POSTAGE, request -> ParcelScenario.postage(request.payload()));
    }

    private static void checkHealth(String status) throws JMException {
        ObjectName endpoint = new ObjectName("org.springframework.boot:type=Endpoint,name=Health");
        Map<?, ?> health = (Map<?, ?>)
                ManagementFactory.getPlatformMBeanServer().invoke(endpoint, "health", new Object[0], new String[0]);
        Map<?, ?> ours = part(part(health, "components"), "amqpContract");
        expect("The application's status", status, health.get("status"));
        expect("The component's status", status, ours.get("status"));
        expect(
                "The component's parts",
                Set.of("client", "worker", "dispatcher"),
                part(ours, "details").keySet());
    }

    private static Map<?, ?> part(Map<?, ?> report, String name) {
        return (Map<?, ?>) Objects.requireNonNull(report.get(name), () -> "There is no " + name + " in " + report);
    }

    /** The two share an ordering key, so the cancelled parcel would arrive first. */
    private static void checkOutbox(ApplicationContext application) throws InterruptedException {
        ParcelCounter counter = application.getBean(ParcelCounter.class);
        ParcelScenario scenario = application.getBean(ParcelScenario.class);
        counter.postAndCancel("cancelled");
        counter.post("committed");
        await("the committed parcel", () -> scenario.hasSorted("committed"));
        expect("That the cancelled parcel was sent", false, scenario.hasSorted("cancelled"));
        expect("The receipts", 1L, application.getBean(ReceiptRepository.class).count());
    }
}
