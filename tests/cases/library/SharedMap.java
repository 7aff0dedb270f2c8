import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Launches that overlap, and a host thread beside one, lose no update to a concurrent map. */
public class SharedMap {
    static void count(Device gpu, ConcurrentHashMap<Integer, Integer> counts, int first) {
        gpu.forEach(500, i -> counts.merge((first + i) % 300, 1, Integer::sum));
    }

    static int total(ConcurrentHashMap<Integer, Integer> counts) {
        int total = 0;
        for (int count : counts.values()) total += count;
        return total;
    }

    public static void main(String[] args) throws InterruptedException {
        try (Device gpu = Device.open();
                Device other = Device.open()) {
            ConcurrentHashMap<Integer, Integer> counts = new ConcurrentHashMap<>();
            CompletableFuture<?>[] launches = new CompletableFuture<?>[12];
            for (int number = 0; number < launches.length; number++) {
                Device device = number % 3 == 0 ? other : gpu;
                int first = 500 * number;
                launches[number] = device.async(() -> {
                    count(device, counts, first);
                    return null;
                });
            }
            CompletableFuture.allOf(launches).join();
            System.out.println(counts.size() + " keys, " + total(counts) + " in all, " + counts.get(7) + " of one");

            counts.clear();
            AtomicBoolean isOver = new AtomicBoolean();
            int[] steps = new int[1];
            Thread host = new Thread(() -> {
                while (!isOver.get()) counts.merge(steps[0]++ % 1000, 1, Integer::sum);
            });
            host.start();
            int launched = 500;
            try {
                count(gpu, counts, 0);
            } catch (DeviceException refused) {
                if (!refused.getMessage().contains("kept changing kernel.")) throw refused;
                launched = 0;
            } finally {
                isOver.set(true);
            }
            host.join();
            System.out.println("lost beside a host thread: " + (steps[0] + launched - total(counts)));
        }
    }
}
