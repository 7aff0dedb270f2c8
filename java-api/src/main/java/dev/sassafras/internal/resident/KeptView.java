package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.View;

/** A kept buffer or segment. Its last edge leads to its memory, and on the device into the middle of that. */
public final class KeptView extends KeptObject {
    public final View view;

    /** As it was when the view was kept. */
    int refusal;

    private long offset;

    KeptView(Object host, KeptType type, KeptGraph home) {
        super(host, type, home);
        this.view = View.of(host);
    }

    /** Null if it has none. */
    public KeptObject memory() {
        return edges[memoryEdge()];
    }

    /** How many bytes of its memory come before it. */
    public long offset() {
        return offset;
    }

    public long memoryBytes() {
        return memory() == null ? 0 : view.bytes();
    }

    /** Of a field that it has only on the device. */
    public long valueOf(Member field) {
        return view.valueOf(field, edgeAddress(memoryEdge()), refusal);
    }

    @Override
    public String step(int edge) {
        return edge == memoryEdge() ? "" : super.step(edge);
    }

    void show(KeptObject memory) {
        edges[memoryEdge()] = memory;
        offset = memory == null ? 0 : view.offsetIn(memory.host);
    }

    int memoryEdge() {
        return type.references - 1;
    }

    void stageOwnFields(long copy) {
        view.stage(type.ofView, copy, edgeAddress(memoryEdge()), refusal);
    }

    /** A slice's attachment only keeps its memory alive, as the slice itself does; to keep that would keep the whole buffer. */
    @Override
    Object hostEdge(int edge) {
        if (edge == memoryEdge()) {
            return deviceEdge(edge);
        }
        return type.fields[edge].name().equals("att") ? null : super.hostEdge(edge);
    }

    @Override
    long edgeAddress(int edge) {
        return super.edgeAddress(edge) + (edge == memoryEdge() ? offset : 0);
    }
}
