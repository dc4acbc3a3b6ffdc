// The acyclic shapes under new and delete, which std::unique_ptr writes. conda-forge's mimalloc
// does not override the system allocator, so mimalloc-new-delete.h replaces both operators.

#include <fmt/format.h>
#include <mimalloc-new-delete.h>
#include <mimalloc.h>

#include <memory>

#include "peers/owned/owned.hpp"

namespace bench::shapes {
namespace {

struct Manual {
  template <class T>
  using Ptr = std::unique_ptr<T>;

  template <class T>
  static Ptr<T> make() {
    return std::make_unique<T>();
  }
};

void work(Arguments& arguments) {
  if (arguments.take_if("version")) {
    const int version = mi_version();
    fmt::print("mimalloc {}.{}.{}\n", version / 10000, version / 100 % 100, version % 100);
  } else {
    run_owned<Manual>(arguments);
  }
}

}  // namespace
}  // namespace bench::shapes

int main(int argc, char** argv) {
  return bench::shapes::worker_main(argc, argv, "shapes_manual [show] SHAPE [SCALE]",
                                    bench::shapes::work);
}
