package dev.sassafras.tests;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A test that is given each of the {@link Devices} but {@code jvm}, which copies and compiles nothing. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0}", autoCloseArguments = false, allowZeroInvocations = true)
@MethodSource("dev.sassafras.tests.Devices#compiled")
public @interface OnCompiledDevices {}
