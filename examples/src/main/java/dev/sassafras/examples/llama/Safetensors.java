package dev.sassafras.examples.llama;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Maps the tensors of a folder's safetensors files. Each file is the length of a JSON header, that header, and data. */
final class Safetensors implements Model.Source {
    private record Tensor(Json header, ByteBuffer data) {}

    private final Map<String, Tensor> tensors = new HashMap<>();
    private final boolean quantises;

    Safetensors(Path folder, boolean quantises) throws IOException {
        this.quantises = quantises;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.safetensors")) {
            for (Path file : files) {
                try (FileChannel channel = FileChannel.open(file)) {
                    mapTensors(file.getFileName().toString(), channel);
                }
            }
        }
    }

    @Override
    public Matrix matrix(String name, int rows, int columns) {
        HalfMatrix exact = find(name, rows, columns, List.of(rows, columns));
        return quantises ? ByteMatrix.of(exact) : exact;
    }

    @Override
    public float[] vector(String name, int length) {
        HalfMatrix row = find(name, 1, length, List.of(length));
        float[] values = new float[length];
        row.copyRow(0, values);
        return values;
    }

    private HalfMatrix find(String name, int rows, int columns, List<Integer> wanted) {
        Tensor tensor = tensors.get(name);
        if (tensor == null) {
            throw new BadModelException("No safetensors file in the folder has " + name);
        }
        Json type = tensor.header.get("dtype");
        List<Integer> shape = tensor.header.get("shape").items().stream()
                .map(size -> (int) size.number())
                .toList();
        if (!type.is("BF16") && !type.is("F16")) {
            throw type.unsupported();
        } else if (!shape.equals(wanted) || tensor.data.capacity() != (long) rows * columns * Short.BYTES) {
            throw new BadModelException(name + " has the shape " + shape + " and " + tensor.data.capacity()
                    + " bytes, but config.json calls for " + wanted);
        }
        return new HalfMatrix(rows, columns, tensor.data.asShortBuffer(), type.is("BF16"));
    }

    private void mapTensors(String file, FileChannel channel) throws IOException {
        long headerBytes = map(file, channel, 0, Long.BYTES).getLong();
        String text = StandardCharsets.UTF_8
                .decode(map(file, channel, Long.BYTES, headerBytes))
                .toString();
        Json header = Json.parse(file, text);
        for (String name : header.names()) {
            if (!name.equals("__metadata__")) {
                Json offsets = header.get(name).get("data_offsets");
                long[] ends = offsets.items().stream()
                        .mapToLong(end -> (long) end.number())
                        .toArray();
                if (ends.length != 2 || ends[0] < 0) {
                    throw offsets.unsupported();
                }
                ByteBuffer data = map(file, channel, Long.BYTES + headerBytes + ends[0], ends[1] - ends[0]);
                tensors.put(name, new Tensor(header.get(name), data));
            }
        }
    }

    private static ByteBuffer map(String file, FileChannel channel, long start, long bytes) throws IOException {
        if (start < 0 || bytes < 0 || bytes > Integer.MAX_VALUE) {
            throw new BadModelException(file + " is not a safetensors file, or has a tensor of 2 GiB or more");
        } else if (start > channel.size() - bytes) {
            throw new BadModelException(file + " is cut short: it has " + channel.size() + " bytes, and needs at least "
                    + (start + bytes) + ". Fetch it again");
        }
        return channel.map(MapMode.READ_ONLY, start, bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
