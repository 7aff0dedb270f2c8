// Links untidy sign-up forms to a customer register: normalises names and streets, finds candidates by postcode
// and ranks them by edit distance. Prints the verdicts, their accuracy, some examples and a checksum.
import dev.sassafras.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class RecordLinkage {
    static final int CUSTOMERS = 2_400, FORMS = 2_000, POSTCODES = 300, SURE = 3, DOUBTFUL = 7;
    static final String ACCENTED = "\u00e9\u00eb\u00ed\u00f1\u00f8\u00fc\u0142\u0159\u00e1", PLAIN = "eeinoulra";
    static final Set<String> TITLES = Set.of("mr", "mrs", "ms", "dr", "prof");
    static final Map<String, String> SHORT_FORMS = Map.of("st", "street", "rd", "road", "ave", "avenue", "ln", "lane");

    record Person(int id, String name, String street, String postcode) {}

    record Profile(Person source, String name, String street, String postcode) {
        static Profile of(Person person) {
            String postcode = person.postcode().strip().replace(" ", "").toUpperCase(Locale.ROOT);
            if (postcode.length() != 5) throw new IllegalArgumentException("bad postcode '" + postcode + "'");
            String name = words(person.name()).stream()
                    .filter(word -> !TITLES.contains(word))
                    .sorted()
                    .collect(Collectors.joining(" "));
            List<String> street = words(person.street());
            street.replaceAll(word -> SHORT_FORMS.getOrDefault(word, word));
            return new Profile(person, name, String.join(" ", street), postcode);
        }

        int distanceTo(Profile other) {
            return 2 * edits(name, other.name) + edits(street, other.street);
        }
    }

    record Candidate(Person customer, int distance) {
        static final Comparator<Candidate> BEST_FIRST = Comparator.comparingInt(Candidate::distance)
                .thenComparingInt(c -> c.customer().id());

        @Override
        public String toString() {
            return "#" + customer.id() + " at " + distance;
        }
    }

    sealed interface Verdict {}

    record Linked(String name, Candidate match) implements Verdict {}

    record Review(String name, List<Candidate> shortlist) implements Verdict {}

    record Newcomer(String name, String street) implements Verdict {}

    record Rejected(String reason) implements Verdict {}

    /** Lower-case words without accents or punctuation. */
    static List<String> words(String text) {
        var words = new ArrayList<String>();
        var word = new StringBuilder();
        for (char c : (text.toLowerCase(Locale.ROOT) + ' ').toCharArray()) {
            int accent = ACCENTED.indexOf(c);
            if (Character.isLetterOrDigit(c)) {
                word.append(accent < 0 ? c : PLAIN.charAt(accent));
            } else if (c != '\'' && !word.isEmpty()) {
                words.add(word.toString());
                word.setLength(0);
            }
        }
        return words;
    }

    /** The Levenshtein distance, in one row of memory. */
    static int edits(String a, String b) {
        if (a.equals(b)) return 0;
        int[] row = new int[b.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 1; i <= a.length(); i++) {
            char c = a.charAt(i - 1);
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (c == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[b.length()];
    }

    static Verdict link(Person form, Map<String, List<Profile>> byPostcode) {
        Profile profile;
        try {
            profile = Profile.of(form);
        } catch (IllegalArgumentException e) {
            return new Rejected("form " + form.id() + ": " + e.getMessage());
        }
        var close = new ArrayList<Candidate>();
        for (Profile known : byPostcode.getOrDefault(profile.postcode(), List.of())) {
            int distance = profile.distanceTo(known);
            if (distance <= DOUBTFUL) close.add(new Candidate(known.source(), distance));
        }
        if (close.isEmpty()) return new Newcomer(profile.name(), profile.street());
        close.sort(Candidate.BEST_FIRST);
        boolean sure = close.size() == 1 && close.get(0).distance() <= SURE;
        return sure ? new Linked(profile.name(), close.get(0)) : new Review(profile.name(), List.copyOf(close));
    }

    static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    static Person invent(int id, Random random) {
        String name = pick(random, "Zo\u00eb", "Jos\u00e9", "Anna", "Hanna", "\u0141ukasz", "Mei", "S\u00f8ren", "Omar")
                + " "
                + pick(random, "M\u00fcller", "Miller", "O'Neill", "Dvo\u0159\u00e1k", "Pe\u00f1a", "Okafor", "Ito");
        String street = (1 + random.nextInt(120)) + " " + pick(random, "Mill", "Hill", "Church", "Station", "Orchard")
                + " " + pick(random, "Street", "Road", "Avenue", "Lane");
        return new Person(id, name, street, "KT" + (100 + random.nextInt(POSTCODES)));
    }

    static String mistype(String text, Random random) {
        var typed = new StringBuilder(text);
        while (random.nextInt(3) == 0) {
            int at = random.nextInt(typed.length());
            typed.replace(at, at + random.nextInt(2), pick(random, "", "e", "n", "s"));
        }
        return random.nextInt(4) == 0 ? typed.toString().toUpperCase(Locale.ROOT) : typed.toString();
    }

    static Person fillInForm(Person person, Random random) {
        String[] parts = person.name().split(" ");
        String name = pick(random, person.name(), parts[1] + ", " + parts[0], "Dr. " + person.name());
        String street =
                person.street().replace("Street", "St.").replace("Road", "Rd").replace("Avenue", "Ave");
        String digits = person.postcode().substring(random.nextInt(40) == 0 ? 3 : 2);
        String postcode = pick(random, "KT", " kt", "Kt ") + digits;
        return new Person(person.id(), mistype(name, random), mistype(street, random), postcode);
    }

    public static void main(String[] args) {
        var random = new Random(11);
        List<Person> people = IntStream.range(0, CUSTOMERS * 5 / 4)
                .mapToObj(id -> invent(id, random))
                .toList();
        List<Person> register = people.subList(0, CUSTOMERS);
        List<Person> forms = IntStream.range(0, FORMS)
                .mapToObj(i -> fillInForm(people.get(random.nextInt(people.size())), random))
                .toList();

        List<Verdict> verdicts;
        try (Device gpu = Device.open()) {
            List<Profile> profiles = gpu.map(register, Profile::of);
            var byPostcode = profiles.stream().collect(Collectors.groupingBy(Profile::postcode));
            verdicts = gpu.map(forms, form -> link(form, byPostcode));
        }

        Map<String, List<Verdict>> byKind = verdicts.stream()
                .collect(Collectors.groupingBy(v -> v.getClass().getSimpleName(), TreeMap::new, Collectors.toList()));
        byKind.forEach((kind, all) -> System.out.println(all.size() + " " + kind + ", first " + all.get(0)));
        long right = IntStream.range(0, FORMS)
                .filter(i -> verdicts.get(i) instanceof Linked linked
                        && linked.match().customer() == people.get(forms.get(i).id()))
                .count();
        System.out.println("linked to the right customer: " + right);
        System.out.printf("checksum %08x%n", verdicts.toString().hashCode());
    }
}
