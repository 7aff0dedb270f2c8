// Jars: gson
import com.google.gson.Gson;
import com.google.gson.JsonParser;

/** Reads a tree, and binds an object. */
public class GsonRows {
    static class Row {
        int id;
        String name;
        double price;
    }

    static String line(int i) {
        return "{\"id\":" + i + ",\"name\":\"n\",\"price\":" + i + ".25}";
    }

    public static void main(String[] args) throws Exception {
        Gson gson = new Gson();
        Trial.onDevice(
                "tree",
                i -> JsonParser.parseString(line(i))
                        .getAsJsonObject()
                        .get("price")
                        .getAsDouble());
        Trial.onDevice("binding", i -> {
            Row row = gson.fromJson(line(i), Row.class);
            return row.name + row.id * row.price;
        });
    }
}
