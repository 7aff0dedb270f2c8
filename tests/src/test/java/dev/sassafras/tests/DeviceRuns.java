package dev.sassafras.tests;

import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import dev.sassafras.Device;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Runs a test once for each device that its annotation asks for. Its first parameter gets the device, or its name. */
final class DeviceRuns implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return true;
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        Method test = context.getRequiredTestMethod();
        List<String> names = isAnnotated(test, OnEveryDevice.class) ? Devices.names() : Devices.compiledNames();
        return Devices.withGpu(names)
                .filter(name -> Devices.isGpu(name) || !isAnnotated(test, OnGpu.class))
                .map(Run::new);
    }

    private record Run(String device) implements TestTemplateInvocationContext, ExecutionCondition, ParameterResolver {
        @Override
        public String getDisplayName(int invocationIndex) {
            return device;
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            return Devices.names().contains(device)
                    ? ConditionEvaluationResult.enabled("it is under test")
                    : ConditionEvaluationResult.disabled(Devices.NO_GPU);
        }

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            Class<?> type = parameter.getParameter().getType();
            return parameter.getIndex() == 0 && (type == Device.class || type == String.class);
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Device.class ? Devices.open(device) : device;
        }
    }
}
