// The kernel itself refuses: limits on address space and on mappings, locked memory and `fork`.

#include <sys/mman.h>
#include <sys/resource.h>

#include <atomic>
#include <fstream>
#include <thread>

#include "c/c_types.hpp"
#include "failure/child.hpp"
#include "failure/drill.hpp"
#include "os/virtual_memory.hpp"
#include "support/process.hpp"

namespace cyclegc::test {
namespace {

class Process : public HeapTest {
  void SetUp() override {
#ifdef CYCLEGC_ASAN
    GTEST_SKIP() << "the sanitizer stops the program when the kernel refuses it";
#endif
  }
};
INSTANTIATE_TEST_SUITE_P(, Process, testing::ValuesIn(settings(false)),
                         testing::PrintToStringParamName());

std::size_t first_number_in(const char* path) {
  std::size_t number = 0;
  std::ifstream{path} >> number;
  return number;
}

std::size_t system_page() { return static_cast<std::size_t>(getpagesize()); }

std::size_t address_space() { return first_number_in("/proc/self/statm") * system_page(); }

// While one exists, the process may grow by only so much, as under `ulimit -v` or `ulimit -d`.
class Ulimit {
 public:
  Ulimit(int resource, std::size_t bytes) : resource_(resource) {
    getrlimit(resource, &before_);
    const rlimit lowered{address_space() + bytes, before_.rlim_max};
    EXPECT_EQ(setrlimit(resource, &lowered), 0);
  }
  ~Ulimit() { setrlimit(resource_, &before_); }

 private:
  int resource_;
  rlimit before_{};
};

// A heap with a little of each kind of thing that takes a mapping.
struct Tenant {
  explicit Tenant(const Config& config) : heap(config) {}

  // False if there was no memory.
  bool move_in() try {
    ring = make_ring(heap);
    weak = ring;
    map.emplace(heap)[ring] = ring;
    litter(heap, 3);
    heap.step();
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }

  StrictHeap heap;
  Ref<Node> ring;
  Weak<Node> weak;
  std::optional<WeakMap<Node, Ref<Node>>> map;
};
using Tenants = std::vector<std::unique_ptr<Tenant>>;

Tenants make_tenants(const Config& config, std::size_t count) {
  Tenants tenants(count);
  for (auto& tenant : tenants) tenant = std::make_unique<Tenant>(config);
  return tenants;
}

std::ptrdiff_t move_in(const Tenants& tenants) {
  return std::ranges::count_if(tenants, &Tenant::move_in);
}

void expect_sound_and_collected(const Tenants& tenants) {
  for (const auto& tenant : tenants) {
    expect_sound(tenant->heap);
    EXPECT_EQ(tenant->heap.live(), tenant->ring ? 2 : 0);
  }
}

TEST_P(Process, AnEmptyHeapTakesNoMappingAndAFewBlocks) {
  for (const Config& settings : {config(), config("roots=conservative")}) {
    const Outstanding before = outstanding();
    const Heap empty{settings};
    EXPECT_EQ(outstanding().mapped_bytes, before.mapped_bytes);
    EXPECT_LE(outstanding().blocks, before.blocks + 6);
  }
}

TEST_P(Process, AThousandSmallHeapsTakeUnder8MiBOfAddressSpaceAndFourMappingsEach) {
  const std::size_t mappings_before = mapping_count();
  const std::size_t bytes_before = address_space();
  const Tenants tenants = make_tenants(config(), 1000);
  EXPECT_LT(address_space(), bytes_before + 1000 * 64'000);
  for (const auto& tenant : tenants) make_list(tenant->heap, 1);
  EXPECT_LT(address_space(), bytes_before + 1000 * 5 * mebibyte);
  EXPECT_EQ(move_in(tenants), 1000);
  EXPECT_LT(address_space(), bytes_before + 1000 * 8 * mebibyte);
  EXPECT_LT(mapping_count(), mappings_before + 1000 * 4);
}

TEST_P(Process, AThousandHeapsShareTooLittleAddressSpace) {
  const std::ptrdiff_t mapped = outstanding().mapped_bytes;
  for (const std::size_t room : {0U, 9U, 11U, 13U, 1000U}) {
    const Tenants tenants = make_tenants(config(), 1000);
    {
      const Ulimit limit{RLIMIT_AS, room * mebibyte};
      const std::ptrdiff_t housed = move_in(tenants);
      EXPECT_GE(housed, room / 10);
      EXPECT_LE(housed, room / 6);
      for (const auto& tenant : tenants) tenant->heap.collect();
    }
    expect_sound_and_collected(tenants);
    EXPECT_TRUE(tenants.back()->move_in());
  }
  EXPECT_EQ(outstanding().mapped_bytes, mapped);
}

void fill_and_recover(const Config& config, int resource) {
  const Ulimit limit{resource, 48 * mebibyte};
  StrictHeap heap{config};
  for (const std::size_t size : {100 * std::size_t{1}, 50'000 * std::size_t{1}, 5 * mebibyte}) {
    // The ring of the last round is garbage, and has all the memory.
    const Ref<Node> ring = make_ring(heap);
    std::size_t bytes = 0;
    for (; Ref<Blob> blob = heap.try_make<Blob>(trailing<std::byte>(size)); bytes += size) {
      blob->next = std::exchange(ring->next, blob);
    }
    EXPECT_GT(bytes, 12 * mebibyte) << size;
  }
  heap.collect();
  expect_sound(heap);
  EXPECT_EQ(heap.live(), 0);
}

TEST_P(Process, AHeapFillsItsAddressSpaceAndRecovers) {
  for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
    fill_and_recover(config(), resource);
    fill_and_recover(config("roots=precise"), resource);
  }
}

// Uses 64 KiB of stack for each level.
std::size_t collect_at_depth(Heap& heap, std::size_t levels) {
  std::array<volatile char, 64 << 10> padding{};
  const std::size_t freed = levels == 0 ? heap.collect() : collect_at_depth(heap, levels - 1);
  return freed + static_cast<std::size_t>(padding.back());
}

TEST_P(Process, AStackIsStillScannedOnceItsLimitIsRaised) {
  in_child([] {
    StrictHeap scanned{config("roots=conservative")};
    scanned.disable();
    scanned.collect();
    rlimit limit{};
    getrlimit(RLIMIT_STACK, &limit);
    const rlim_t usual = std::exchange(limit.rlim_cur, limit.rlim_cur + 2 * mebibyte);
    if (usual > 64 * mebibyte || setrlimit(RLIMIT_STACK, &limit) != 0) return;
    litter(scanned, 100);
    EXPECT_GT(collect_at_depth(scanned, (usual + mebibyte) >> 16), 100);
  });
}

// While one exists, the process has as many mappings as `vm.max_map_count` allows.
class MappingHog {
 public:
  explicit MappingHog(std::size_t most) : size_(2 * most * system_page()) {
    memory_ = static_cast<char*>(mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0));
    const std::size_t page = system_page();
    for (char* at = memory_ + page; mprotect(at, page, PROT_READ) == 0;) at += 2 * page;
  }
  ~MappingHog() { munmap(memory_, size_); }

 private:
  std::size_t size_;
  char* memory_;
};

TEST_P(Process, AtTheMostMappingsMemoryStillGoesBack) {
  const std::size_t most = first_number_in("/proc/sys/vm/max_map_count");
  if (most > 2'000'000) GTEST_SKIP() << "vm.max_map_count is out of reach";
  const std::ptrdiff_t mapped = outstanding().mapped_bytes;
  {
    const Tenants tenants = make_tenants(config(), 100);
    Heap& owner = tenants[0]->heap;
    // These merge into few mappings, so unmapping every other one would make more.
    std::vector<Ref<Blob>> blobs(16);
    for (Ref<Blob>& blob : blobs) {
      blob = make_blob(owner, 4 * mebibyte);
      std::ranges::fill(blob->bytes.first(mebibyte), std::byte{1});
    }
    const std::size_t resident = private_dirty_bytes();
    {
      const MappingHog hog{most};
      for (std::size_t index = 0; index != blobs.size(); index += 2) blobs[index] = nullptr;
      owner.trim();
      EXPECT_LT(private_dirty_bytes(), resident - 7 * mebibyte);
      move_in(tenants);
      blobs.clear();
      for (const auto& tenant : tenants) tenant->heap.collect();
    }
    expect_sound_and_collected(tenants);
  }
  EXPECT_EQ(outstanding().mapped_bytes, mapped);
}

TEST_P(Process, LockedMemoryGoesBackToo) {
  const Ref<Node> neighbour = make_ring(heap);
  Ref<Blob> blob = make_blob(heap, 2 * mebibyte);
  if (mlock(blob->bytes.data(), blob->bytes.size()) != 0) GTEST_SKIP() << "it may not lock memory";
#ifdef MADV_DONTNEED_LOCKED
  if (madvise(nullptr, 0, MADV_DONTNEED_LOCKED) != 0) GTEST_SKIP() << "this needs Linux 5.18";
  const std::size_t resident = private_dirty_bytes();
  blob = nullptr;
  errno = EINTR;
  heap.trim();
  EXPECT_EQ(errno, EINTR);
  EXPECT_LT(private_dirty_bytes(), resident - 3 * mebibyte / 2);
#endif
}

TEST_P(Process, AChildInheritsNoLockFromAnotherThread) {
  const Ref<Node> node = heap.make<Node>();
  // Under the lock of the heap's inbox, and that of the table of types.
  const auto take_locks = [](RemoteRef<Node>& remote) {
    remote.reset();
    std::atomic<std::uint32_t> registered_already{1};
    detail::register_type({}, "", registered_already);
  };
  std::vector<RemoteRef<Node>> remotes(400'000);
  for (RemoteRef<Node>& remote : remotes) remote = RemoteRef{node};
  std::atomic<bool> finished = false;
  const std::jthread other{[&] {
    std::ranges::for_each(remotes, take_locks);
    finished = true;
  }};
  do {
    in_child([&] {
      RemoteRef remote{node};
      take_locks(remote);
    });
  } while (!finished && !HasFailure());
}

}  // namespace
}  // namespace cyclegc::test
