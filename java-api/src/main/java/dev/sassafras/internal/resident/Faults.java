package dev.sassafras.internal.resident;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Residence;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The forgotten uploads that one transfer finds, on any of its threads. The one at the lowest address is reported. */
final class Faults {
    /** The objects in which a kernel's work could not be stored. */
    final Set<KeptObject> conflicting = new HashSet<>();

    private KeptObject culprit;
    private long place;

    synchronized void add(KeptObject object, long changed) {
        if (culprit == null || object.address < culprit.address || object == culprit && changed < place) {
            culprit = object;
            place = changed;
        }
    }

    synchronized void addConflict(KeptObject object, long changed) {
        conflicting.add(object);
        add(object, changed);
    }

    /** Null if there is no fault. */
    synchronized KeptObject culprit() {
        return culprit;
    }

    /** Returns null if there is no fault. The path may take the host's references, which lead to what was unlinked. */
    synchronized DeviceException report(List<KeptObject> roots, KeptHeap heap) {
        if (culprit == null) {
            return null;
        }
        return Residence.forgottenUpload(Way.to(culprit, roots, heap) + culprit.baseline.step(place));
    }
}
