package io.github.amqpcontract.soak.environment;

import io.github.amqpcontract.testkit.node.ErlangEvaluator;
import io.github.amqpcontract.testkit.node.Node;
import io.github.amqpcontract.testkit.proxy.FaultProxy;
import io.github.amqpcontract.testkit.proxy.FaultProxy.Mode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The faults of links, processes and brokers. */
public final class CommonFaults {
    private static final Duration BOOT_PATIENCE = Duration.ofMinutes(3);

    private final SoakEnvironment environment;

    private CommonFaults(SoakEnvironment environment) {
        this.environment = environment;
    }

    /** The faults that suit any scenario. On a cluster, one kills the leader of one of these quorum queues. */
    public static List<FaultKind> of(SoakEnvironment environment, List<String> queues) {
        var faults = new CommonFaults(environment);
        List<FaultKind> all = new ArrayList<>(List.of(
                FaultKind.abrupt("cut", 8, random -> faults.links(random).forEach(FaultProxy::cut)),
                FaultKind.abrupt(
                        "refuse", 2, random -> hold(Mode.REFUSING, faults.links(random), random.nextInt(200, 1500))),
                FaultKind.abrupt("silence", 2, faults::silence),
                FaultKind.abrupt("alarm", 2, faults::alarm),
                FaultKind.abrupt("broker-kill", 1, faults::killBroker)));
        if (environment.nodes().size() > 1) {
            all.add(FaultKind.abrupt("leader-kill", 1, random -> faults.killLeader(pick(queues, random))));
        }
        return all;
    }

    /** {@code kill -9} of one of these, which starts again at once. */
    public static FaultKind kill(String name, int weight, List<ChildProcess> victims) {
        return FaultKind.abrupt(name, weight, random -> pick(victims, random).killAndRestart());
    }

    /** One process's links, or one time in four everyone's. */
    private List<FaultProxy> links(Random random) {
        List<ChildProcess> linked = environment.children().stream()
                .filter(child -> !child.links().isEmpty())
                .toList();
        List<ChildProcess> victims = random.nextInt(4) == 0 ? linked : List.of(pick(linked, random));
        return victims.stream().flatMap(child -> child.links().stream()).toList();
    }

    /** Half of them end in a cut, which loses what was under way. The longest outlast heartbeats and publish timeouts. */
    private void silence(Random random) throws InterruptedException {
        List<FaultProxy> links = links(random);
        links.forEach(link -> link.enter(Mode.SILENT));
        Thread.sleep(outage(random));
        if (random.nextBoolean()) {
            links.forEach(FaultProxy::cut);
        }
        links.forEach(link -> link.leave(Mode.SILENT));
    }

    private void alarm(Random random) throws InterruptedException {
        Node node = pick(environment.nodes(), random);
        node.memoryAlarm(true);
        Thread.sleep(outage(random));
        node.memoryAlarm(false);
    }

    private void killBroker(Random random) throws InterruptedException {
        Node node = pick(environment.nodes(), random);
        killAndRelaunch(node);
        if (environment.nodes().size() == 1) {
            environment.await("the broker to accept connections", BOOT_PATIENCE, () -> accepts(node));
        }
    }

    private void killLeader(String queue) {
        environment.nodes().forEach(Node::start);
        String leader = environment
                .nodes()
                .get(0)
                .eval("{ok, Q} = rabbit_amqqueue:lookup(rabbit_misc:r(<<\"/\">>, queue, "
                        + ErlangEvaluator.binary(queue) + ")),"
                        + " {ok, _, {_, Leader}} = ra:members(amqqueue:get_pid(Q)), Leader");
        killAndRelaunch(environment.nodes().stream()
                .filter(node -> node.name().equals(leader))
                .findFirst()
                .orElseThrow());
    }

    /** The others are up first, so that a cluster keeps its majority and has to recover without the victim. */
    private void killAndRelaunch(Node victim) {
        environment.nodes().forEach(Node::start);
        victim.kill();
        victim.launch();
    }

    private static void hold(Mode mode, List<FaultProxy> links, int millis) throws InterruptedException {
        links.forEach(link -> link.enter(mode));
        Thread.sleep(millis);
        links.forEach(link -> link.leave(mode));
    }

    private static int outage(Random random) {
        return random.nextInt(4) == 0 ? random.nextInt(4500, 6000) : random.nextInt(200, 1500);
    }

    private static boolean accepts(Node node) {
        try (var socket = new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), node.port())) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
