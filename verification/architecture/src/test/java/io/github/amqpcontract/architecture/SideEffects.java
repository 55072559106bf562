package io.github.amqpcontract.architecture;

import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A kind of effect, known by the names of the types and members that have it. */
record SideEffects(Pattern names) {
    static final SideEffects INPUT_AND_OUTPUT = of(
            "java\\.io\\.(File|RandomAccessFile|Console).*",
            "java\\.nio\\.(file|channels)\\..*",
            "javax?\\.sql\\..*",
            "javax?\\.net\\.(\\w*(Socket|Connection)(?!Address)|http\\.|ssl\\.).*",
            // Naming an address's type looks nothing up, but using one may.
            "java\\.net\\.(Inet\\w+\\..+|URL\\.(open\\w+|getContent))",
            "java\\.lang\\.System\\.(in|out|err|console)",
            "java\\.lang\\.(Process.*|Runtime\\.exec|\\w+\\.printStackTrace)",
            "(org\\.slf4j|java\\.util\\.logging|java\\.lang\\.System\\$Logger)\\b.*",
            "com\\.rabbitmq\\..*");

    static final SideEffects THREADS_AND_LOCKS = of(
            "java\\.lang\\.Thread.*",
            "java\\.util\\.concurrent\\.(?!(TimeUnit|Callable|TimeoutException)\\b).*",
            "java\\.util\\.(Timer.*|concurrent\\.TimeUnit\\.(sleep|timed\\w+)|Collections\\.synchronized\\w+)",
            ".*\\.(wait|notify|notifyAll|parallel|parallelStream)");

    static final SideEffects CLOCKS = of(
            "java\\.lang\\.System\\.(nanoTime|currentTimeMillis)",
            "java\\.time\\.(Clock.*|InstantSource.*|\\w+\\.now)");

    static final SideEffects RANDOMNESS = of(
            "java\\.util\\.(random\\.|Random|SplittableRandom|concurrent\\.ThreadLocalRandom).*",
            "java\\.util\\.(UUID\\.randomUUID|Collections\\.shuffle)",
            "java\\.security\\.SecureRandom.*",
            "java\\.lang\\.(Strict)?Math\\.random");

    /** Where these classes have the effect, by themselves or through methods of ours that they call. */
    List<String> in(Collection<JavaClass> classes) {
        List<String> found = new ArrayList<>();
        Set<JavaCodeUnit> visited = new HashSet<>();
        for (JavaClass type : classes) {
            type.getDirectDependenciesFromSelf().stream()
                    .filter(use ->
                            has(use.getTargetClass().getBaseComponentType().getName()))
                    .map(Dependency::getDescription)
                    .forEach(found::add);
            type.getCodeUnits().forEach(code -> follow(code, code.getFullName(), visited, found));
        }
        return found;
    }

    private void follow(JavaCodeUnit code, String path, Set<JavaCodeUnit> visited, List<String> found) {
        if (!visited.add(code)) {
            return;
        }
        for (JavaAccess<?> access : code.getAccessesFromSelf()) {
            String target = access.getTargetOwner().getName() + "." + access.getName();
            if (has(target)) {
                found.add(path + " > " + target + " " + access.getSourceCodeLocation());
            } else if (target.startsWith("io.github.amqpcontract.")
                    && access.getTarget() instanceof CodeUnitAccessTarget called) {
                called.resolveMember().ifPresent(next -> follow(next, path + " > " + target, visited, found));
            }
        }
    }

    private boolean has(String name) {
        return names.matcher(name).matches();
    }

    private static SideEffects of(String... names) {
        return new SideEffects(Pattern.compile(String.join("|", names)));
    }
}
