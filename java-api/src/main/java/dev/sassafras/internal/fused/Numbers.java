package dev.sassafras.internal.fused;

/** Numbers on the device, in columns of 32 bits. The high one is null for a type that is no wider. */
@Unchecked
public record Numbers(Column low, Column high, Encoding encoding) {
    long get(int index) {
        int word = low.getInt(index);
        return high == null
                ? encoding.decode(word)
                : encoding.decode((long) high.getInt(index) << Integer.SIZE | word & 0xffffffffL);
    }

    void set(int index, long bits) {
        if (high == null) {
            low.setInt(index, encoding.encode((int) bits));
        } else {
            long code = encoding.encode(bits);
            low.setInt(index, (int) code);
            high.setInt(index, (int) (code >>> Integer.SIZE));
        }
    }
}
