package dev.sassafras.internal.commit;

import dev.sassafras.internal.jni.CopyMessages;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypeRow;

/** Makes the exception of a {@code System.arraycopy} that failed where no handler could catch it. */
public final class CopyFailure {
    private CopyFailure() {}

    public static RuntimeException of(TransferPlan plan, long a, long b) {
        String[] texts = CopyMessages.TEMPLATES.split("\\|");
        int template = (int) (a >>> 2 * CopyMessages.TYPE_BITS);
        StringBuilder message = new StringBuilder();
        for (char letter : texts[template].toCharArray()) {
            if (letter == '#') {
                message.append(Integer.toUnsignedLong((int) b));
                b >>>= Integer.SIZE;
            } else if (letter == '$') {
                int id = (int) a & (1 << CopyMessages.TYPE_BITS) - 1;
                message.append(
                        id == CopyMessages.OBJECT_ARRAY
                                ? texts[0]
                                : TypeRow.name(plan.reported(id).type()));
                a >>>= CopyMessages.TYPE_BITS;
            } else {
                message.append(letter);
            }
        }
        return template <= CopyMessages.LENGTH
                ? new ArrayIndexOutOfBoundsException(message.toString())
                : new ArrayStoreException(message.toString());
    }
}
