// The native methods of warpbrot.Warpbrot, which has already checked for null and for unequal lengths.
// Once a Java exception is pending, nothing is done but to release what is held.
#include <jni.h>

#include <cstring>
#include <memory>

#include "warpbrot/warpbrot.h"

namespace {

// The elements of a Java array. Critical access is not used, since it would stall the collector for a
// whole render.
template <typename Array, typename Element, Element* (JNIEnv::*get)(Array, jboolean*),
          void (JNIEnv::*release)(Array, Element*, jint)>
class Elements {
 public:
  Elements(JNIEnv* env, Array array) : env_(env), array_(array) {
    if (env->ExceptionCheck()) return;
    length_ = env->GetArrayLength(array);
    data_ = (env->*get)(array, nullptr);
  }
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;
  ~Elements() {
    if (data_ != nullptr) (env_->*release)(array_, data_, mode_);
  }

  template <typename As = Element>
  [[nodiscard]] const As* input() const {
    return reinterpret_cast<const As*>(data_);
  }
  // What is written here is copied back.
  template <typename As = Element>
  As* output() {
    mode_ = 0;
    return reinterpret_cast<As*>(data_);
  }
  [[nodiscard]] std::size_t length() const { return length_; }

 private:
  JNIEnv* env_;
  Array array_;
  Element* data_ = nullptr;
  std::size_t length_ = 0;
  jint mode_ = JNI_ABORT;
};

using Bytes = Elements<jbyteArray, jbyte, &JNIEnv::GetByteArrayElements, &JNIEnv::ReleaseByteArrayElements>;
using Longs = Elements<jlongArray, jlong, &JNIEnv::GetLongArrayElements, &JNIEnv::ReleaseLongArrayElements>;
using Floats =
    Elements<jfloatArray, jfloat, &JNIEnv::GetFloatArrayElements, &JNIEnv::ReleaseFloatArrayElements>;

// A Java DoublePredicate as a warpbrot_progress.
struct Listener {
  JNIEnv* env;
  jobject go_on;
  jmethodID test = nullptr;

  static int report(double fraction, void* context) {
    auto& [env, go_on, test] = *static_cast<Listener*>(context);
    if (test == nullptr) test = env->GetMethodID(env->GetObjectClass(go_on), "test", "(D)Z");
    if (test == nullptr) return 1;
    const bool wanted = env->CallBooleanMethod(go_on, test, fraction);
    return env->ExceptionCheck() || !wanted;
  }
};

void throw_failure(JNIEnv* env, jclass owner, warpbrot_status status) {
  const char* message = warpbrot_message();
  const auto length = static_cast<jsize>(std::strlen(message));
  jbyteArray cause = env->NewByteArray(length);
  if (cause == nullptr) return;
  env->SetByteArrayRegion(cause, 0, length, reinterpret_cast<const jbyte*>(message));
  jmethodID fail = env->GetStaticMethodID(owner, "fail", "(I[B)V");
  if (fail != nullptr) env->CallStaticVoidMethod(owner, fail, static_cast<jint>(status), cause);
}

template <typename Call>
void with_settings(JNIEnv* env, jclass owner, jbyteArray packed, Call call) {
  const Bytes text(env, packed);
  if (env->ExceptionCheck()) return;
  warpbrot_settings* settings = nullptr;
  warpbrot_status status = warpbrot_settings_create(&settings);
  const std::unique_ptr<warpbrot_settings, void (*)(warpbrot_settings*)> owned(settings,
                                                                               warpbrot_settings_destroy);

  const char* const end = text.input<char>() + text.length();
  for (const char* name = text.input<char>(); name < end && status == WARPBROT_OK;) {
    const char* value = name + std::strlen(name) + 1;
    status = warpbrot_settings_set(settings, name, value);
    name = value + std::strlen(value) + 1;
  }
  if (status == WARPBROT_OK) status = call(settings);
  if (status != WARPBROT_OK && !env->ExceptionCheck()) throw_failure(env, owner, status);
}

}  // namespace

extern "C" {

JNIEXPORT void JNICALL Java_warpbrot_Warpbrot_add(JNIEnv* env, jclass owner, jbyteArray packed, jfloatArray a,
                                                  jfloatArray b, jfloatArray sum) {
  const Floats first(env, a);
  const Floats second(env, b);
  Floats result(env, sum);
  with_settings(env, owner, packed, [&](const warpbrot_settings* settings) {
    return warpbrot_add_arrays(settings, first.input(), second.input(), result.output(), result.length());
  });
}

JNIEXPORT void JNICALL Java_warpbrot_Warpbrot_drawRgb(JNIEnv* env, jclass owner, jbyteArray packed,
                                                      jint width, jint height, jbyteArray rgb,
                                                      jobject go_on) {
  Bytes result(env, rgb);
  Listener listener{env, go_on};
  with_settings(env, owner, packed, [&](const warpbrot_settings* settings) {
    return warpbrot_render_rgb(settings, width, height, result.output<uint8_t>(), result.length(),
                               Listener::report, &listener);
  });
}

JNIEXPORT void JNICALL Java_warpbrot_Warpbrot_drawCounts(JNIEnv* env, jclass owner, jbyteArray packed,
                                                         jint width, jint height, jlongArray counts,
                                                         jobject go_on) {
  Longs result(env, counts);
  Listener listener{env, go_on};
  with_settings(env, owner, packed, [&](const warpbrot_settings* settings) {
    return warpbrot_render_counts(settings, width, height, result.output<uint64_t>(), result.length(),
                                  nullptr, Listener::report, &listener);
  });
}
}
