import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import warpbrot.Warpbrot;

public class BindingTest {
  static final Map<String, String> ENDLESS =
      Map.of("place", "interior", "iterations", "1e12", "shortcuts", "false", "backend", "cpu");

  static void check(boolean holds, String what) {
    if (!holds) throw new AssertionError(what);
  }

  static void refuses(Class<? extends Exception> type, String cause, Runnable call) {
    try {
      call.run();
    } catch (RuntimeException error) {
      check(type == error.getClass() && error.getMessage().contains(cause), "threw " + error);
      return;
    }
    throw new AssertionError("no " + type + " for " + cause);
  }

  static void adds() {
    float[] a = {1, -2.5f, Float.MAX_VALUE};
    float[] sum = Warpbrot.addArrays(a, new float[] {10, 2.5f, Float.MAX_VALUE});
    check(Arrays.equals(sum, new float[] {11, 0, Float.POSITIVE_INFINITY}), "sums");
    check(a[0] == 1, "the input is unchanged");
    check(Warpbrot.addArrays(new float[0], new float[0]).length == 0, "empty arrays");
    refuses(NullPointerException.class, "a", () -> Warpbrot.addArrays(null, a));
    refuses(NullPointerException.class, "b", () -> Warpbrot.addArrays(a, null));
    refuses(IllegalArgumentException.class, "3 and 2", () -> Warpbrot.addArrays(a, new float[2]));
  }

  static void renders() {
    // The three pixels are c = -1, 0 and 1. The last goes 1, 2, 5, 26, 677.
    Map<String, String> view = Map.of("re", "0", "im", "0", "zoom", "4", "iterations", "77", "place", "spiral");
    check(Arrays.equals(Warpbrot.renderCounts(3, 1, view), new long[] {77, 77, 5}), "counts");

    Map<String, String> red = Map.of("re", "100", "palette", "#ff0000,#ff0000", "edges", "0", "light", "0");
    check(Arrays.equals(Warpbrot.render(2, 1, red), new byte[] {-1, 0, 0, -1, 0, 0}), "colours");

    byte[] home = Warpbrot.render(64, 48, Map.of());
    check(IntStream.range(0, 16).parallel().allMatch(i -> Arrays.equals(home, Warpbrot.render(64, 48, Map.of()))),
        "the same picture from several threads");

    refuses(NullPointerException.class, "settings", () -> Warpbrot.render(1, 1, null));
    refuses(IllegalArgumentException.class, "-1x1", () -> Warpbrot.render(-1, 1, Map.of()));
    refuses(IllegalArgumentException.class, "65536x65536", () -> Warpbrot.render(65536, 65536, Map.of()));
    refuses(IllegalArgumentException.class, "262144", () -> Warpbrot.render(262145, 1, Map.of()));
    refuses(IllegalArgumentException.class, "zero", () -> Warpbrot.render(1, 1, Map.of("re", "1\0")));
    String cactus = "\ud83c\udf35";
    refuses(IllegalArgumentException.class, cactus, () -> Warpbrot.render(1, 1, Map.of("palette", cactus)));
    refuses(IllegalStateException.class, "",
        () -> Warpbrot.render(1, 1, Map.of("backend", "cuda", "device", "1023")));
  }

  static void cancels() {
    List<Double> seen = new ArrayList<>();
    refuses(CancellationException.class, "cancelled",
        () -> Warpbrot.render(8, 8, ENDLESS, fraction -> seen.add(fraction) && seen.size() < 40));
    check(seen.size() == 40, "no report after cancelling");
    refuses(ArithmeticException.class, "mine", () -> Warpbrot.render(8, 8, ENDLESS, fraction -> {
      if (seen.add(fraction) && seen.size() > 42) throw new ArithmeticException("mine");
      return true;
    }));
    Thread.currentThread().interrupt();
    refuses(CancellationException.class, "cancelled", () -> Warpbrot.renderCounts(8, 8, ENDLESS));
    check(Thread.interrupted(), "the interrupt is kept");
  }

  static long residentMegabytes() throws Exception {
    String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(each -> each.startsWith("VmRSS")).findFirst().orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
  }

  // Each call holds a megabyte or more, so a leak on any one path would add 200 MB.
  static void leaksNothing() throws Exception {
    float[] array = new float[1 << 18];
    Map<String, String> padded = Map.of("re", "0." + "1".repeat(1 << 20), "iterations", "1");
    long before = 0;
    for (int round = -20; round < 200; ++round) {
      if (round == 0) before = residentMegabytes();
      Warpbrot.addArrays(array, array);
      Warpbrot.renderCounts(512, 256, Map.of("iterations", "1"));
      refuses(IllegalArgumentException.class, "unknown", () -> Warpbrot.addArrays(array, array, Map.of("a", "b")));
      refuses(CancellationException.class, "", () -> Warpbrot.render(600, 600, padded, fraction -> false));
    }
    long growth = residentMegabytes() - before;
    check(growth < 100, "grew by " + growth + " MB");
    System.out.println("The process grew by " + growth + " MB.");
  }

  public static void main(String[] arguments) throws Exception {
    adds();
    renders();
    cancels();
    leaksNothing();
  }
}
