package dev.sassafras.internal.context;

import java.util.List;

/** The static methods of {@code Device}, which is {@code D}. */
public interface Provider<D, I> {
    D openDefault();

    D open(String name);

    List<I> list();
}
