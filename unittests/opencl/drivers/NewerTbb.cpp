// Stands for a libtbb.so.12 with a function that the system's lacks.
namespace tbb {
[[gnu::visibility("default")]] int getNewerFeature() { return 1; }
} // namespace tbb
