package io.github.amqpcontract.sensitive;

import static io.github.amqpcontract.sensitive.SensitivePaths.folded;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One step in the tree of a body's sensitive paths. A value can be at several steps at once, because of wildcards. */
final class PathStep {
    private final Map<String, PathStep> next = new HashMap<>();
    private final boolean anyDepth;
    private boolean last;
    private boolean withKeys;

    private PathStep(boolean anyDepth) {
        this.anyDepth = anyDepth;
    }

    /** The steps at which the whole body is. */
    static Set<PathStep> root(List<String> paths) {
        PathStep root = new PathStep(false);
        for (String path : paths) {
            PathStep at = root;
            String[] names = path.replace(SensitivePaths.WITH_KEYS, "").split("\\.", -1);
            for (int i = 1; i < names.length; i++) {
                at = at.next.computeIfAbsent(
                        folded(names[i]), name -> new PathStep(name.equals(SensitivePaths.ANY_DEPTH)));
            }
            at.last = true;
            at.withKeys |= path.endsWith(SensitivePaths.WITH_KEYS);
        }
        Set<PathStep> start = new LinkedHashSet<>();
        root.enter(start);
        return start;
    }

    /** The steps at which a field of this name is, in an object that is at those. */
    static Set<PathStep> field(Set<PathStep> owner, String name) {
        if (owner.isEmpty()) {
            return owner;
        }
        Set<PathStep> reached = new LinkedHashSet<>();
        List<String> matching = List.of(folded(SensitivePaths.step(name)), SensitivePaths.ANY);
        for (PathStep step : owner) {
            if (step.anyDepth) {
                step.enter(reached);
            }
            for (String each : matching) {
                PathStep found = step.next.get(each);
                if (found != null) {
                    found.enter(reached);
                }
            }
        }
        return reached;
    }

    private void enter(Set<PathStep> reached) {
        PathStep deeper = next.get(SensitivePaths.ANY_DEPTH);
        if (reached.add(this) && deeper != null) {
            deeper.enter(reached);
        }
    }

    /** A scalar in the place of an object that has sensitive fields may hold them, as JSON in a string does. */
    boolean hides(boolean scalar) {
        return last || (scalar && !anyDepth);
    }

    boolean hidesKeys() {
        return withKeys;
    }
}
