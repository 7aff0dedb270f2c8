package dev.sassafras.internal.group;

import dev.sassafras.internal.footprint.Span;

/**
 * Hands out a launch's rows in ascending chunks, sized so that all devices end together. A device takes a part of what
 * it could do by then, so a wrong guess at its speed is mended by later chunks. Not thread-safe.
 */
final class Schedule {
    /** A share that takes no longer is not cut further: each chunk costs a launch, and on a GPU a tail. */
    private static final double SHORT_NANOS = 4e6;

    /** A chunk is at most this many times the one from which its device's speed is known. */
    private static final int GROWTH = 8;

    private final long rows;
    private final long granule;
    private final Taker[] takers;
    private long next;

    /** One device's progress. Speeds are in rows a nanosecond. */
    static final class Taker {
        private final long firstChunk;
        private final long fullChunk;
        private double speed;
        private long mostRows;

        private Span current;
        private long since;
        private boolean isDone;
        private long rowsDone;
        private long busyNanos;

        /**
         * @param speed from earlier launches, or 0
         * @param firstChunk what it takes while its speed is unknown
         * @param fullChunk the fewest rows that keep all of it busy
         */
        Taker(double speed, long firstChunk, long fullChunk) {
            this.speed = speed;
            this.firstChunk = firstChunk;
            this.fullChunk = fullChunk;
            this.mostRows = Integer.MAX_VALUE;
        }

        /** Its latest chunk, or null. */
        Span current() {
            return current;
        }

        long rowsDone() {
            return rowsDone;
        }

        double meanSpeed() {
            return (double) rowsDone / Math.max(1, busyNanos);
        }

        /** A first chunk that is not over yet bounds the speed from above. */
        private double guessSpeed(long now) {
            return speed > 0 || current == null ? speed : (double) current.length() / Math.max(1, now - since);
        }
    }

    /** Chunks begin at multiples of the granule, and there must be one for each taker. */
    Schedule(long rows, long granule, Taker[] takers) {
        this.rows = rows;
        this.granule = granule;
        this.takers = takers;
    }

    /** Notes that the taker has finished any chunk that it had, and returns its next, or null. */
    Span take(Taker taker, long now) {
        if (taker.isDone) {
            return null;
        } else if (taker.current != null) {
            taker.rowsDone += taker.current.length();
            taker.busyNanos += now - taker.since;
            taker.speed = (double) taker.current.length() / Math.max(1, now - taker.since);
            taker.mostRows = GROWTH * taker.current.length();
        }
        long end = rows;
        // Each device gets a chunk, so that each is measured.
        for (Taker other : takers) {
            end = other != taker && other.current == null ? (end - 1) / granule * granule : end;
        }
        if (next >= end) {
            taker.isDone = true;
            return null;
        }
        long wanted = taker.speed == 0 ? taker.firstChunk : fairChunk(taker, now);
        long granules = Math.max(1, (wanted + granule - 1) / granule);
        taker.current = new Span(next, Math.min(end, next + granules * granule));
        taker.since = now;
        next = taker.current.end();
        return taker.current;
    }

    private long fairChunk(Taker taker, long now) {
        double work = rows - next;
        double speeds = taker.speed;
        for (Taker other : takers) {
            if (other != taker && !other.isDone) {
                double speed = other.guessSpeed(now);
                speeds += speed;
                work += other.current == null ? 0 : Math.max(0, other.current.length() - speed * (now - other.since));
            }
        }
        double nanos = work / speeds;
        double share = taker.speed * nanos;
        // The slower a device is beside the rest, the more a chunk that is too large would hold them up.
        double part = nanos < SHORT_NANOS ? 1 : 0.25 + 0.65 * taker.speed / speeds;
        return (long) Math.min(taker.mostRows, Math.max(share * part, Math.min(share, taker.fullChunk)));
    }
}
