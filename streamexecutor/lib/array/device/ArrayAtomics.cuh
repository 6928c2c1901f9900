// Atomic addition of an SE_RESULT, in CUDA C++.

#define addToDevice(total, term) atomicAdd((SE_WRAPPING *)(total), (SE_WRAPPING)(term))
#define addToShared addToDevice
