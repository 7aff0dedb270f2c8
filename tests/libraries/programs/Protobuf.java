// Jars: protobuf-java
import com.google.protobuf.Field;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Type;

/** Builds, writes and parses generated messages. */
public class Protobuf {
    static Type message(int i) {
        return Type.newBuilder()
                .setName("row" + i)
                .addFields(Field.newBuilder().setName("id").setNumber(i))
                .build();
    }

    public static void main(String[] args) throws Exception {
        byte[][] encoded = new byte[Trial.COUNT][];
        for (int k = 0; k < encoded.length; k++) {
            encoded[k] = message(k).toByteArray();
        }
        Trial.onDevice("write", i -> message(i).toByteArray());
        Trial.onDevice("parse", i -> {
            try {
                Type type = Type.parseFrom(encoded[i]);
                return type.getName() + type.getFields(0).getNumber();
            } catch (InvalidProtocolBufferException e) {
                throw new IllegalStateException(e);
            }
        });
    }
}
