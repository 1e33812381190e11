// Stands in for CUPTI on a machine whose driver denies the counters.
extern "C" __attribute__((visibility("default"))) int cuptiProfilerInitialize(void* /*parameters*/) {
  constexpr int insufficient_privileges = 35;
  return insufficient_privileges;
}
