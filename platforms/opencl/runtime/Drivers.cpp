#include "opencl/runtime/Drivers.h"

#include <streamexecutor/kit/detail/Text.h>

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace streamexecutor::opencl {
namespace {

namespace fs = std::filesystem;

/// These variables choose code to load, so a set-user-ID program ignores them.
std::string getVariable(const char *name, const std::string &fallback = {}) {
  const char *value = secure_getenv(name);
  return value && *value ? value : fallback;
}

void readIcdFile(const fs::path &path, std::vector<std::string> &drivers) {
  std::ifstream file(path);
  if (std::string library; std::getline(file, library) && !library.empty())
    drivers.push_back(std::move(library));
}

} // namespace

std::vector<std::string> listDriverFiles() {
  std::vector<std::string> drivers = kit::split(getVariable("OCL_ICD_FILENAMES"), ":");
  const fs::path usualFolder = getVariable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors") + '/';
  // A folder, an .icd file or a library.
  const fs::path chosen = getVariable("OCL_ICD_VENDORS", usualFolder);
  std::error_code error;
  if (fs::is_directory(chosen, error)) {
    for (fs::directory_iterator it(chosen, error), end; !error && it != end; it.increment(error))
      if (it->path().extension() == ".icd")
        readIcdFile(it->path(), drivers);
  } else if (chosen.extension() == ".icd") {
    readIcdFile(fs::exists(chosen, error) ? chosen : usualFolder / chosen, drivers);
  } else if (chosen.has_filename()) {
    drivers.push_back(chosen);
  }
  return drivers;
}

// A driver that loads stays open, since few survive being closed.
std::string findLoadFailure(const std::string &driver) {
  return dlopen(driver.c_str(), RTLD_LAZY | RTLD_LOCAL) ? "" : dlerror();
}

// Linux gives a library the libtbb.so.12 that is already loaded, whatever the library's own search
// path says. But it looks for each symbol among the global libraries first, so a second copy that
// is global takes the first one's place for all that is loaded later.
std::string supplyOwnTbb(const std::string &driver) {
  constexpr const char *tbb = "libtbb.so.12";
  const fs::path own = fs::path(driver).replace_filename(tbb);
  std::error_code ignored;
  // A copy that is global already would come first, and the driver would mix the two.
  if (!own.has_parent_path() || !fs::exists(own, ignored) ||
      dlsym(RTLD_DEFAULT, "TBB_runtime_interface_version"))
    return {};
  if (dlopen(driver.c_str(), RTLD_NOW | RTLD_LOCAL) ||
      std::string_view(dlerror()).find("_ZN3tbb") == std::string_view::npos)
    return {};
  return dlopen(own.c_str(), RTLD_NOW | RTLD_GLOBAL) ? "" : dlerror();
}

} // namespace streamexecutor::opencl
