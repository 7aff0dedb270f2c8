package dev.sassafras.device.jdk;

import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Types;

/** The native methods of {@code reflect.Array}, with HotSpot's exceptions. */
@BySpecification
final class ReflectedArrays {
    private ReflectedArrays() {}

    @Replaces("java/lang/reflect/Array.getLength(Ljava/lang/Object;)I")
    static int length(Object array) {
        if (array instanceof Object[] objects) {
            return objects.length;
        } else if (array instanceof boolean[] booleans) {
            return booleans.length;
        } else if (array instanceof byte[] bytes) {
            return bytes.length;
        } else if (array instanceof char[] chars) {
            return chars.length;
        } else if (array instanceof short[] shorts) {
            return shorts.length;
        } else if (array instanceof int[] ints) {
            return ints.length;
        } else if (array instanceof long[] longs) {
            return longs.length;
        } else if (array instanceof float[] floats) {
            return floats.length;
        } else if (array instanceof double[] doubles) {
            return doubles.length;
        }
        throw array == null ? new NullPointerException() : new IllegalArgumentException("Argument is not an array");
    }

    /** The JVM's boxes are new ones. */
    @SuppressWarnings("removal")
    @Replaces("java/lang/reflect/Array.get(Ljava/lang/Object;I)Ljava/lang/Object;")
    static Object get(Object array, int index) {
        checkIndex(array, index);
        if (array instanceof boolean[] booleans) {
            return new Boolean(booleans[index]);
        } else if (array instanceof byte[] bytes) {
            return new Byte(bytes[index]);
        } else if (array instanceof char[] chars) {
            return new Character(chars[index]);
        } else if (array instanceof short[] shorts) {
            return new Short(shorts[index]);
        } else if (array instanceof int[] ints) {
            return new Integer(ints[index]);
        } else if (array instanceof long[] longs) {
            return new Long(longs[index]);
        } else if (array instanceof float[] floats) {
            return new Float(floats[index]);
        } else if (array instanceof double[] doubles) {
            return new Double(doubles[index]);
        }
        return ((Object[]) array)[index];
    }

    @Replaces("java/lang/reflect/Array.set(Ljava/lang/Object;ILjava/lang/Object;)V")
    static void set(Object array, int index, Object value) {
        if (array instanceof Object[] objects) {
            checkIndex(array, index);
            if (!Types.canStore(array, value)) {
                throw new IllegalArgumentException("array element type mismatch");
            }
            objects[index] = value;
        } else if (value instanceof Boolean box) {
            setBoolean(array, index, box);
        } else if (value instanceof Byte box) {
            setByte(array, index, box);
        } else if (value instanceof Character box) {
            setChar(array, index, box);
        } else if (value instanceof Short box) {
            setShort(array, index, box);
        } else if (value instanceof Integer box) {
            setInt(array, index, box);
        } else if (value instanceof Long box) {
            setLong(array, index, box);
        } else if (value instanceof Float box) {
            setFloat(array, index, box);
        } else if (value instanceof Double box) {
            setDouble(array, index, box);
        } else {
            length(array);
            if (value == null) {
                throw new IllegalArgumentException();
            }
            checkIndex(array, index);
            throw mismatch();
        }
    }

    // Each passes on to the next type that widens to its own, or that its own widens to.

    @Replaces("java/lang/reflect/Array.getBoolean(Ljava/lang/Object;I)Z")
    static boolean getBoolean(Object array, int index) {
        checkPrimitive(array, index);
        if (array instanceof boolean[] booleans) {
            return booleans[index];
        }
        throw mismatch();
    }

    @Replaces("java/lang/reflect/Array.getByte(Ljava/lang/Object;I)B")
    static byte getByte(Object array, int index) {
        checkPrimitive(array, index);
        if (array instanceof byte[] bytes) {
            return bytes[index];
        }
        throw mismatch();
    }

    @Replaces("java/lang/reflect/Array.getChar(Ljava/lang/Object;I)C")
    static char getChar(Object array, int index) {
        checkPrimitive(array, index);
        if (array instanceof char[] chars) {
            return chars[index];
        }
        throw mismatch();
    }

    @Replaces("java/lang/reflect/Array.getShort(Ljava/lang/Object;I)S")
    static short getShort(Object array, int index) {
        checkPrimitive(array, index);
        if (array instanceof short[] shorts) {
            return shorts[index];
        }
        return getByte(array, index);
    }

    @Replaces("java/lang/reflect/Array.getInt(Ljava/lang/Object;I)I")
    static int getInt(Object array, int index) {
        checkPrimitive(array, index);
        if (array instanceof int[] ints) {
            return ints[index];
        }
        return array instanceof char[] chars ? chars[index] : getShort(array, index);
    }

    @Replaces("java/lang/reflect/Array.getLong(Ljava/lang/Object;I)J")
    static long getLong(Object array, int index) {
        checkPrimitive(array, index);
        if (array instanceof long[] longs) {
            return longs[index];
        }
        return getInt(array, index);
    }

    @Replaces("java/lang/reflect/Array.getFloat(Ljava/lang/Object;I)F")
    static float getFloat(Object array, int index) {
        checkPrimitive(array, index);
        if (array instanceof float[] floats) {
            return floats[index];
        }
        return getLong(array, index);
    }

    @Replaces("java/lang/reflect/Array.getDouble(Ljava/lang/Object;I)D")
    static double getDouble(Object array, int index) {
        checkPrimitive(array, index);
        if (array instanceof double[] doubles) {
            return doubles[index];
        }
        return array instanceof float[] floats ? floats[index] : (double) getLong(array, index);
    }

    @Replaces("java/lang/reflect/Array.setBoolean(Ljava/lang/Object;IZ)V")
    static void setBoolean(Object array, int index, boolean value) {
        checkPrimitive(array, index);
        if (array instanceof boolean[] booleans) {
            booleans[index] = value;
        } else {
            throw mismatch();
        }
    }

    @Replaces("java/lang/reflect/Array.setByte(Ljava/lang/Object;IB)V")
    static void setByte(Object array, int index, byte value) {
        checkPrimitive(array, index);
        if (array instanceof byte[] bytes) {
            bytes[index] = value;
        } else {
            setShort(array, index, value);
        }
    }

    @Replaces("java/lang/reflect/Array.setChar(Ljava/lang/Object;IC)V")
    static void setChar(Object array, int index, char value) {
        checkPrimitive(array, index);
        if (array instanceof char[] chars) {
            chars[index] = value;
        } else {
            setInt(array, index, value);
        }
    }

    @Replaces("java/lang/reflect/Array.setShort(Ljava/lang/Object;IS)V")
    static void setShort(Object array, int index, short value) {
        checkPrimitive(array, index);
        if (array instanceof short[] shorts) {
            shorts[index] = value;
        } else {
            setInt(array, index, value);
        }
    }

    @Replaces("java/lang/reflect/Array.setInt(Ljava/lang/Object;II)V")
    static void setInt(Object array, int index, int value) {
        checkPrimitive(array, index);
        if (array instanceof int[] ints) {
            ints[index] = value;
        } else {
            setLong(array, index, value);
        }
    }

    @Replaces("java/lang/reflect/Array.setLong(Ljava/lang/Object;IJ)V")
    static void setLong(Object array, int index, long value) {
        checkPrimitive(array, index);
        if (array instanceof long[] longs) {
            longs[index] = value;
        } else if (array instanceof float[] floats) {
            floats[index] = value;
        } else {
            setDouble(array, index, value);
        }
    }

    @Replaces("java/lang/reflect/Array.setFloat(Ljava/lang/Object;IF)V")
    static void setFloat(Object array, int index, float value) {
        checkPrimitive(array, index);
        if (array instanceof float[] floats) {
            floats[index] = value;
        } else {
            setDouble(array, index, value);
        }
    }

    @Replaces("java/lang/reflect/Array.setDouble(Ljava/lang/Object;ID)V")
    static void setDouble(Object array, int index, double value) {
        checkPrimitive(array, index);
        if (array instanceof double[] doubles) {
            doubles[index] = value;
        } else {
            throw mismatch();
        }
    }

    private static void checkPrimitive(Object array, int index) {
        if (array instanceof Object[]) {
            throw new IllegalArgumentException("Argument is not an array of primitive type");
        }
        checkIndex(array, index);
    }

    private static void checkIndex(Object array, int index) {
        if (index >= length(array) || index < 0) {
            throw new ArrayIndexOutOfBoundsException();
        }
    }

    private static IllegalArgumentException mismatch() {
        return new IllegalArgumentException("argument type mismatch");
    }
}
