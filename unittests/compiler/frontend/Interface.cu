#include "Included.cuh"

__device__ int helper() { return 1; }
__global__ void kernel() {}

// RUN(SIZES): --measure=Particle --measure=Particle.position
// SIZES:      0 32
// SIZES-NEXT: 16 16

// FAIL(FIELD): --measure=Particle.mass
// FIELD: error: no member named 'mass' in 'Particle'

// FAIL(ABSENT): --kernel=absent
// ABSENT: error: use of undeclared identifier 'absent'

// FAIL(KERNEL): --kernel=helper
// KERNEL: error: 'helper' is not a kernel that the source defines

// FAIL(FUNCTION): --function=kernel
// FUNCTION: error: 'kernel' is not a device function that the source defines
