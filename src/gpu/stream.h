// Move-only streams and events. Their destructors ignore errors, since the driver may be gone.
#pragma once

#include <memory>
#include <type_traits>

#include "gpu/check.h"

namespace warpbrot::gpu {

class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
  }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(get()), "running queued work"); }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy> stream_;
};

class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "creating an event");
    event_.reset(event);
  }

  [[nodiscard]] cudaEvent_t get() const { return event_.get(); }
  void record(const Stream& stream) const {
    check(cudaEventRecord(get(), stream.get()), "recording an event");
  }

  // Makes later work on the stream wait until this event, as last recorded, has happened.
  void hold(const Stream& stream) const {
    check(cudaStreamWaitEvent(stream.get(), get()), "ordering streams");
  }
  // Waits for this event.
  [[nodiscard]] double ms_since(const Event& earlier) const {
    check(cudaEventSynchronize(get()), "running queued work");
    float ms = 0;
    check(cudaEventElapsedTime(&ms, earlier.get(), get()), "reading a timer");
    return ms;
  }

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  };
  std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Destroy> event_;
};

}  // namespace warpbrot::gpu
