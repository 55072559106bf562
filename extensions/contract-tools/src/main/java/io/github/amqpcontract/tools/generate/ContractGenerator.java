package io.github.amqpcontract.tools.generate;

import com.palantir.javapoet.ClassName;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.tools.document.Manifest;
import io.github.amqpcontract.tools.input.DocumentFolder;
import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.input.Remarks;
import io.github.amqpcontract.tools.input.UnreadableDocument;
import io.github.amqpcontract.tools.types.PayloadTypes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.SourceVersion;

/** Reads a document into a plan, and writes the plan as Java. */
public final class ContractGenerator {
    private ContractGenerator() {}

    public static Result<String, ContractError> source(
            Path file, String packageName, String className, boolean existing, Remarks remarks) {
        List<Problem> problems = new ArrayList<>();
        if (!SourceVersion.isName(packageName) || !packageName.matches("[\\w.]+")) {
            problems.add(Problem.of(
                    "package",
                    "\"" + packageName + "\" is not a package's name in ASCII, such as com.example.orders."));
        }
        if (!className.matches("[A-Z]\\w{0,99}")) {
            problems.add(Problem.of("name", "\"" + className + "\" is not a class's name in ASCII, such as Orders."));
        }
        if (!problems.isEmpty()) {
            return Result.err(ContractError.of(problems));
        }
        try {
            DocumentNode document = DocumentFolder.open(file);
            if (!document.child("asyncapi").json().asText().matches("[23]\\..*")) {
                throw document.child("asyncapi")
                        .unreadable("must name version 3 or 2.6 of AsyncAPI. Is this an AsyncAPI document?");
            }
            boolean exported = document.child(Manifest.KEY).exists();
            PayloadTypes types = new PayloadTypes(document, exported, remarks);
            ContractPlan plan = new ContractPlan(document, existing);
            if (exported) {
                ExportedRoutes.read(document, plan, types, remarks);
            } else {
                ForeignRoutes.read(document, className, plan, types, remarks);
            }
            problems.addAll(remarks.problems());
            if (problems.isEmpty() && plan.routes.isEmpty() && plan.queues.isEmpty() && plan.exchanges.isEmpty()) {
                problems.addAll(remarks.notes());
                problems.add(Problem.of("#/channels", "have nothing that a contract can express."));
            }
            if (problems.isEmpty() && !exported) {
                problems.addAll(PlanCheck.problems(plan, types));
            }
            return problems.isEmpty()
                    ? Result.ok(new ContractWriter(plan, ClassName.get(packageName, className), types).source(document))
                    : Result.err(ContractError.of(problems));
        } catch (UnreadableDocument unreadable) {
            return Result.err(ContractError.of(List.of(unreadable.problem())));
        }
    }
}
