#include <streamexecutor/kit/detail/SharedObject.h>

#include <fmt/format.h>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace streamexecutor::kit {
namespace {

Error describeFailure(std::string_view reason) {
  return make_error(ErrorCode::Unavailable, fmt::format("cannot load the module: {}", reason));
}

/// A path to the file that a debugger can open too, which /proc/self is not. The loader takes two
/// objects with one path to be the same, and descriptors are reused, so the path also spells the
/// file's inode number in "/" and "./". A counter would not do: each plugin has its own copy of
/// this.
std::string makeUniquePath(int file) {
  struct stat status {};
  fstat(file, &status);
  std::error_code ignored;
  std::string path = "/proc" / std::filesystem::read_symlink("/proc/self", ignored) / "fd/";
  for (std::uint64_t bits = status.st_ino; bits != 0; bits /= 2)
    path += bits % 2 != 0 ? "./" : "/";
  return path + std::to_string(file);
}

bool isWritable(const void *address) {
  const auto isReadOnlyIn = [](dl_phdr_info *object, std::size_t, void *wanted) -> int {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(wanted) - object->dlpi_addr;
    for (const auto &segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
      if (offset - segment.p_vaddr < segment.p_memsz &&
          (segment.p_type == PT_GNU_RELRO ||
           (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)))
        return 1;
    return 0;
  };
  return dl_iterate_phdr(isReadOnlyIn, const_cast<void *>(address)) == 0;
}

} // namespace

Expected<std::unique_ptr<SharedObject>> SharedObject::load(std::string_view bytes,
                                                           bool debuggable) {
  auto object = std::make_unique<SharedObject>();
  object->file_ = memfd_create("streamexecutor-module", MFD_CLOEXEC);
  while (!bytes.empty()) {
    const ssize_t written =
        object->file_ < 0 ? -1 : write(object->file_, bytes.data(), bytes.size());
    if (written < 0)
      return describeFailure(std::generic_category().message(errno));
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  object->handle_ = dlopen(makeUniquePath(object->file_).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!object->handle_)
    return describeFailure(dlerror());
  if (!debuggable)
    close(std::exchange(object->file_, -1));
  return object;
}

SharedObject::~SharedObject() {
  if (handle_)
    dlclose(handle_);
  if (file_ >= 0)
    close(file_);
}

void *SharedObject::findSymbol(const std::string &symbol) const {
  return dlsym(handle_, symbol.c_str());
}

std::span<std::byte> SharedObject::findVariable(const std::string &symbol) const {
  void *address = findSymbol(symbol);
  Dl_info info;
  void *entry = nullptr;
  void *owner = nullptr;
  void *own = nullptr;
  if (!address || !dladdr1(address, &info, &entry, RTLD_DL_SYMENT) || !entry ||
      !dladdr1(address, &info, &owner, RTLD_DL_LINKMAP) ||
      dlinfo(handle_, RTLD_DI_LINKMAP, &own) != 0 || owner != own)
    return {};
  const auto &found = *static_cast<const ElfW(Sym) *>(entry);
  if (ELF64_ST_TYPE(found.st_info) != STT_OBJECT)
    return {};
  return {static_cast<std::byte *>(address), found.st_size};
}

std::byte *SharedObject::makeWritable(std::span<std::byte> variable) {
  if (isWritable(variable.data()))
    return variable.data();
  const std::lock_guard lock(mutex_);
  const auto copy = constants_.try_emplace(variable.data(), variable.begin(), variable.end()).first;
  return copy->second.data();
}

} // namespace streamexecutor::kit
