package dev.sassafras.internal.link;

import dev.sassafras.internal.jni.CompiledKernel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The methods that the compiler left out of a kernel as unlikely. A launch may show that they are not. */
public final class Omissions {
    private Omissions() {}

    /** Asks for a kernel that has the methods behind these messages. Returns null if compiling would not help. */
    public static UnfitKernel among(LinkedKernel kernel, Collection<String> messages) {
        if (messages.isEmpty() || !CompilerProcess.isAvailable()) {
            return null;
        }
        String first = null;
        List<Class<?>> owners = new ArrayList<>();
        for (CompiledKernel.Omission omission : kernel.compiled().omissions()) {
            String message = kernel.compiled().messages().get(omission.message());
            Class<?> owner = messages.contains(message) ? kernel.types().load(omission.className()) : null;
            if (owner != null) {
                first = first != null ? first : message;
                owners.add(owner);
            }
        }
        return first == null ? null : new UnfitKernel(first, owners.get(0), owners);
    }
}
