package dev.sassafras.internal.device;

import dev.sassafras.Loan;
import dev.sassafras.Resident;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.backend.Backend;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Keeps its device reachable, since one that the program cannot reach is closed. */
public final class OpenResident extends Resident {
    private final OpenDevice device;
    private final Residence residence;

    OpenResident(OpenDevice device, List<Object> roots) {
        this.device = device;
        Backend backend = device.enter();
        try {
            this.residence = backend.keep(roots);
        } finally {
            device.leave();
        }
    }

    @Override
    public void download() {
        onDevice(() -> residence.download(List.of()));
    }

    @Override
    public void download(Object object) {
        onDevice(() -> residence.download(List.of(object)));
    }

    @Override
    public void download(Object first, Object second, Object... more) {
        onDevice(() -> residence.download(listOf(first, second, more)));
    }

    @Override
    public void upload() {
        onDevice(() -> residence.upload(List.of()));
    }

    @Override
    public void upload(Object object) {
        onDevice(() -> residence.upload(List.of(object)));
    }

    @Override
    public void upload(Object first, Object second, Object... more) {
        onDevice(() -> residence.upload(listOf(first, second, more)));
    }

    @Override
    public void lend(Consumer<? super Loan> work) {
        Objects.requireNonNull(work, "work");
        Backend backend = device.enter();
        try {
            backend.whileLent(() -> residence.lend(work));
        } finally {
            device.leave();
        }
    }

    @Override
    public void close() {
        if (!residence.isClosed()) {
            onDevice(residence::close);
        }
    }

    /** Java passes a third and last argument that is an array of references as the varargs array itself. */
    static List<Object> listOf(Object first, Object second, Object[] more) {
        List<Object> all = new ArrayList<>(Arrays.asList(first, second));
        if (more.getClass() == Object[].class) {
            all.addAll(Arrays.asList(more));
        } else {
            all.add(more);
        }
        return List.copyOf(all);
    }

    private void onDevice(Runnable action) {
        device.enter();
        try {
            action.run();
        } finally {
            device.leave();
        }
    }
}
