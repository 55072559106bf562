package io.github.amqpcontract.spring;

import io.github.amqpcontract.workflow.Workflow;
import io.github.amqpcontract.workflow.WorkflowRunner;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.ResolvableType;
import org.springframework.core.type.AnnotationMetadata;

/** Gives each {@code Workflow<S>} bean a {@code WorkflowRunner<S>} bean, which can be injected by that full type. */
final class WorkflowRunnerBeans implements ImportBeanDefinitionRegistrar {
    @Override
    public void registerBeanDefinitions(AnnotationMetadata importing, BeanDefinitionRegistry registry) {
        if (!(registry instanceof ConfigurableListableBeanFactory beans)) {
            return;
        }
        for (String name : beans.getBeanNamesForType(Workflow.class, true, false)) {
            RootBeanDefinition runner = new RootBeanDefinition();
            runner.setFactoryBeanName(WorkflowAutoConfiguration.WORKFLOWS);
            runner.setUniqueFactoryMethodName("runnerOf");
            runner.getConstructorArgumentValues().addIndexedArgumentValue(0, new RuntimeBeanReference(name));
            runner.setTargetType(ResolvableType.forClassWithGenerics(WorkflowRunner.class, statesOf(beans, name)));
            registry.registerBeanDefinition(name + "WorkflowRunner", runner);
        }
    }

    private static ResolvableType statesOf(ConfigurableListableBeanFactory beans, String name) {
        ResolvableType declared = beans.containsBeanDefinition(name)
                ? beans.getMergedBeanDefinition(name).getResolvableType()
                : ResolvableType.forClass(Workflow.class);
        return declared.as(Workflow.class).getGeneric(0);
    }
}
