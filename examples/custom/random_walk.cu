// A loop with a long tail: a particle takes random steps until it is absorbed, once in 512 steps on average.
// A warp waits for its luckiest particle, which lives about four times as long as the mean.
struct Particle {
  unsigned random;
  float x;
  float y;
};

__device__ unsigned scrambled(unsigned bits) {
  bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
  bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
  return bits ^ (bits >> 16);
}

__device__ Particle start(unsigned i) {
  return {scrambled(i) | 1U, 0, 0};
}

__device__ Particle step(Particle particle) {
  const unsigned random = particle.random * 747796405U + 2891336453U;
  const unsigned direction = scrambled(random);
  return {random, particle.x + static_cast<float>(direction & 0xffff) - 32767.5F,
          particle.y + static_cast<float>(direction >> 16) - 32767.5F};
}

__device__ bool done(Particle particle) {
  return particle.random >> 23 == 0;
}

__device__ float result(Particle particle) {
  return particle.x * particle.x + particle.y * particle.y;
}
