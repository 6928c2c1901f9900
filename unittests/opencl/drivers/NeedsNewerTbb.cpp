// Stands for Intel's driver. Its OpenCL functions are those of PoCL, to which it is linked.
namespace tbb {
[[gnu::visibility("default")]] int getNewerFeature();
} // namespace tbb

[[gnu::visibility("default")]] int useNewerTbb() { return tbb::getNewerFeature(); }
