package io.github.amqpcontract.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.worker.Worker;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each mistake is compiled with the processor, and then compiled without it and started, which must say the same. */
class HandlesProcessorTest {
    private static final String IMPORTS =
            "package shop; import io.github.amqpcontract.*; import io.github.amqpcontract.worker.*; import java.util.List; import shop.Shop.*;\n";
    private static final String BILL =
            "public Result<Void, HandlerError> bill(Delivery<Order> delivery) { return null; }";
    private static final String SHIP =
            "public Result<Void, HandlerError> shipOrder(List<Delivery<Ship>> batch) { return null; }";
    private static final String QUOTE =
            "public Result<Price, Sold> quote(Request<Order, Price, Sold> request) { return null; }";

    /** The contract is compiled apart, as one from a jar is. */
    @TempDir
    static Path contract;

    @TempDir
    Path folder;

    @BeforeAll
    static void compileTheContract() throws IOException {
        assertThat(compile(contract, "Shop", false, """
                public class Shop {
                  public record Order(String id) {} public record Ship(String id) {} public record Price(long cents) {} public record Sold(String id) {}
                  public static final Event<Order> PLACED = Event.of(Exchange.topic("shop"), "placed", Order.class);
                  public static final Subscription<Order> BILL = PLACED.consumedBy(Queue.quorum("billing").dropPoison());
                  public static final Command<Ship> SHIP_ORDER = Command.of(Queue.quorum("shipping").dropPoison(), Ship.class);
                  public static final Rpc<Order, Price, Sold> QUOTE = Rpc.of(Queue.quorum("quotes").dropPoison(), Order.class, Price.class, Sold.class);
                  public static class Keywords { public static final Command<Ship> IMPORT = SHIP_ORDER; }
                }""")).isEmpty();
    }

    static Stream<Arguments> mistakes() {
        String all = "@Handles(Shop.class)";
        return Stream.of(
                Arguments.of(
                        all,
                        List.of(BILL, QUOTE),
                        3,
                        "has no method for Shop.SHIP_ORDER. Write: public Result<Void, HandlerError> shipOrder(Delivery<Shop.Ship> delivery)"),
                Arguments.of(
                        all,
                        List.of(SHIP, BILL.replace("<Order>", "<Ship>"), QUOTE),
                        5,
                        "does not fit Shop.BILL. Write: public Result<Void, HandlerError> bill(Delivery<Shop.Order> delivery)"),
                Arguments.of(all, List.of(BILL.replace("<Void,", "<Price,"), SHIP, QUOTE), 4, "does not fit Shop.BILL"),
                Arguments.of(
                        all,
                        List.of(BILL.replace("Delivery<Order>", "Order"), SHIP, QUOTE),
                        4,
                        "does not fit Shop.BILL"),
                Arguments.of(
                        all,
                        List.of(BILL, SHIP, QUOTE.replace("Price", "Ship")),
                        6,
                        "Write: public Result<Shop.Price, Shop.Sold> quote(Request<Shop.Order, Shop.Price, Shop.Sold> request)"),
                Arguments.of(
                        all,
                        List.of(BILL, SHIP, QUOTE.replace("Sold> quote", "Void> quote")),
                        6,
                        "does not fit Shop.QUOTE"),
                Arguments.of(
                        all,
                        List.of(BILL, SHIP, QUOTE, BILL.replace("bill", "refund")),
                        7,
                        "looks like a handler, but is named after none of BILL, SHIP_ORDER, QUOTE"),
                Arguments.of(
                        all,
                        List.of(BILL, SHIP, QUOTE, "Handler<Order> bill() { return null; }"),
                        7,
                        "is there twice for Shop.BILL"),
                Arguments.of(
                        all,
                        List.of(
                                BILL,
                                SHIP,
                                QUOTE,
                                "ConsumeOptions<Ship> billOptions(ConsumeOptions<Ship> o) { return o; }"),
                        7,
                        "Write: public ConsumeOptions<Shop.Order> billOptions(ConsumeOptions<Shop.Order> options)"),
                Arguments.of(
                        "@Handles(value = Shop.class, only = {\"BILL\", \"PLACED\"})",
                        List.of(BILL),
                        2,
                        "only names PLACED, which is no subscription, command or RPC of Shop"),
                Arguments.of(
                        "@Handles(value = Shop.class, only = \"BILL\")",
                        List.of(BILL, SHIP),
                        5,
                        "is named after none of BILL in Shop"),
                Arguments.of("@Handles(String.class)", List.of(), 2, "String has no public static subscription"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeFailsTheCompileOnItsLineAndTheStartInTheSameWords(
            String annotation, List<String> methods, long line, String words) throws Exception {
        String source = annotation + "\npublic class Billing {\n" + String.join("\n", methods) + "\n}";

        assertThat(compile(folder, "Billing", true, source)).singleElement().satisfies(error -> {
            assertThat(error.getMessage(Locale.ROOT)).contains(words);
            assertThat(error.getLineNumber()).isEqualTo(line);
        });
        assertThat(compile(folder, "Billing", false, source)).isEmpty();
        assertThat(problemsAtTheStart()).contains(words);
    }

    @Test
    void inheritedMethodsMadeHandlersOptionsAndPrivateHelpersPassBoth() throws Exception {
        String source = """
                abstract class Base<T> { Result<Void, HandlerError> bill(Delivery<T> delivery) { return null; } }
                @Handles(Shop.class) public class Billing extends Base<Order> {
                  BatchHandler<Ship> shipOrder() { return batch -> null; }
                  ConsumeOptions<Ship> shipOrderOptions(ConsumeOptions<Ship> options) { return options.prefetch(5); }
                  public RpcHandler<Order, Price, Sold> quote() { return request -> null; }
                  private Result<Void, HandlerError> helper(Delivery<Order> delivery) { return null; }
                  public void quote(int anotherOverload) {}
                }
                @Handles(Shop.Keywords.class) class Imports { Handler<Ship> import_() { return null; } }""";

        assertThat(compile(folder, "Billing", true, source)).isEmpty();
        assertThat(problemsAtTheStart()).isEmpty();
    }

    /** With an address that is none, a worker whose handlers are right ends in a Defect. */
    private String problemsAtTheStart() throws Exception {
        try (var loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL(), contract.toUri().toURL()},
                getClass().getClassLoader())) {
            return Worker.builder(Contract.of(loader.loadClass("shop.Shop")))
                    .uri("no address")
                    .partial()
                    .handlers(loader.loadClass("shop.Billing").getConstructor().newInstance())
                    .start()
                    .match(worker -> "started", Object::toString, defect -> "");
        }
    }

    private static List<Diagnostic<? extends JavaFileObject>> compile(
            Path output, String name, boolean process, String source) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        Path file = Files.writeString(output.resolve(name + ".java"), IMPORTS + source);
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            List<String> options = List.of(
                    "-d",
                    output.toString(),
                    "-cp",
                    contract + File.pathSeparator + System.getProperty("java.class.path"));
            JavaCompiler.CompilationTask task =
                    compiler.getTask(null, files, diagnostics, options, null, files.getJavaFileObjects(file));
            task.setProcessors(process ? List.of(new HandlesProcessor()) : List.of());
            task.call();
        }
        return diagnostics.getDiagnostics().stream()
                .filter(found -> found.getKind() == Diagnostic.Kind.ERROR)
                .toList();
    }
}
