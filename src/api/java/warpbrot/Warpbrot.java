package warpbrot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.DoublePredicate;

/**
 * Warpbrot from Java. Every method is safe from several threads, and no native memory outlives a call.
 *
 * <p>Settings have the names and values of warpbrot_settings_set in warpbrot.h. Bad input throws
 * IllegalArgumentException, null throws NullPointerException, and a missing GPU throws IllegalStateException.
 */
public final class Warpbrot {
  static {
    System.loadLibrary("warpbrot_jni");
  }

  private Warpbrot() {}

  /** The sums of two arrays of equal length, from the CPU. */
  public static float[] addArrays(float[] a, float[] b) {
    return addArrays(a, b, Map.of());
  }

  /** The same, from the GPU if "backend" is "cuda". */
  public static float[] addArrays(float[] a, float[] b, Map<String, String> settings) {
    if (requireNonNull(a, "a").length != requireNonNull(b, "b").length) {
      throw new IllegalArgumentException("the arrays differ in length: " + a.length + " and " + b.length);
    }
    float[] sum = new float[a.length];
    add(packed(settings), a, b, sum);
    return sum;
  }

  /** Three bytes of sRGB for each pixel, row by row from the top. */
  public static byte[] render(int width, int height, Map<String, String> settings) {
    return render(width, height, settings, fraction -> true);
  }

  /**
   * The same, passing the fraction that is done to {@code goOn} on the calling thread. If that returns false,
   * or the thread is interrupted, this throws CancellationException.
   */
  public static byte[] render(int width, int height, Map<String, String> settings, DoublePredicate goOn) {
    byte[] rgb = new byte[length(width, height, 3)];
    drawRgb(packed(settings), width, height, rgb, interruptible(requireNonNull(goOn, "goOn")));
    return rgb;
  }

  /** The escape count of each pixel, row by row from the top. An interrupt cancels it. */
  public static long[] renderCounts(int width, int height, Map<String, String> settings) {
    long[] counts = new long[length(width, height, 1)];
    drawCounts(packed(settings), width, height, counts, interruptible(fraction -> true));
    return counts;
  }

  private static DoublePredicate interruptible(DoublePredicate goOn) {
    return fraction -> !Thread.currentThread().isInterrupted() && goOn.test(fraction);
  }

  private static int length(int width, int height, int perPixel) {
    if (width < 1 || height < 1 || (long) width * height > (Integer.MAX_VALUE - 8) / perPixel) {
      throw new IllegalArgumentException("a Java array cannot hold a picture of " + width + "x" + height);
    }
    return width * height * perPixel;
  }

  // Names and values by turns, each ended by a zero byte. JNI's own strings are not quite UTF-8.
  private static byte[] packed(Map<String, String> settings) {
    StringBuilder text = new StringBuilder();
    requireNonNull(settings, "settings").forEach((name, value) -> {
      if (requireNonNull(name, "name").contains("\0") || requireNonNull(value, name).contains("\0")) {
        throw new IllegalArgumentException("a setting holds a zero character");
      }
      // A place replaces the view, so it goes first whatever the map's order.
      text.insert(name.equalsIgnoreCase("place") ? 0 : text.length(), name + '\0' + value + '\0');
    });
    return text.toString().getBytes(UTF_8);
  }

  // Called from binding.cpp with a warpbrot_status.
  private static void fail(int status, byte[] cause) {
    String message = new String(cause, UTF_8);
    switch (status) {
      case 2:
        throw new IllegalArgumentException(message);
      case 3:
        throw new CancellationException(message);
      case 5:
        throw new OutOfMemoryError(message);
      default:
        throw new IllegalStateException(message);
    }
  }

  private static native void add(byte[] settings, float[] a, float[] b, float[] sum);

  private static native void drawRgb(byte[] settings, int width, int height, byte[] rgb, DoublePredicate goOn);

  private static native void drawCounts(
      byte[] settings, int width, int height, long[] counts, DoublePredicate goOn);
}
