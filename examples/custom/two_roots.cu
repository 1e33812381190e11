// A branch with two long sides, chosen by a hash of the index: a square root or a cube root, each by
// Newton's method. Nearly every warp holds both kinds, and so runs both.
__device__ bool condition(unsigned i) {
  return (i * 2654435761U) >> 31 != 0;
}

__device__ float if_true(unsigned i) {
  const auto target = static_cast<float>(i + 1);
  float root = target;
  for (int round = 0; round < 48; ++round) root = 0.5F * (root + target / root);
  return root;
}

__device__ float if_false(unsigned i) {
  const auto target = static_cast<float>(i + 1);
  float root = target;
  for (int round = 0; round < 48; ++round) root = (2 * root + target / (root * root)) * (1.0F / 3);
  return root;
}
