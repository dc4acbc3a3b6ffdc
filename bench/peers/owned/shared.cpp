// The workloads without strong cycles under std::shared_ptr, on the C library's malloc.

#include <fmt/format.h>
#include <gnu/libc-version.h>

#include <memory>

#include "peers/owned/owned.hpp"

namespace bench::shapes {
namespace {

struct Shared {
  template <class T>
  using Ptr = std::shared_ptr<T>;
  template <class T>
  using BackPtr = std::weak_ptr<T>;

  template <class T>
  static Ptr<T> make() {
    return std::make_shared<T>();
  }
  template <class T>
  static Ptr<T> lock_pointer(const BackPtr<T>& pointer) {
    return pointer.lock();
  }
};

void work(Arguments& arguments) {
  if (arguments.take_if("version")) {
    fmt::print("glibc {}\n", gnu_get_libc_version());
  } else {
    run_owned<Shared>(arguments);
  }
}

}  // namespace
}  // namespace bench::shapes

int main(int argc, char** argv) {
  return bench::shapes::worker_main(argc, argv, "shapes_shared [show] SHAPE [SCALE]",
                                    bench::shapes::work);
}
