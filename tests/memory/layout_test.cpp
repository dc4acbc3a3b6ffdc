#include <array>
#include <cstring>
#include <map>

#include "os/virtual_memory.hpp"
#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

CYCLEGC_SUITE(Layout);
CYCLEGC_CALM_SUITE(Pages);

// Every collector must find these objects' headers, weak references and cycles.
template <class T>
void expect_usable(StrictHeap& heap, std::size_t count) {
  Ref<T> ring = make_ring<T>(heap, count);
  const Weak<T> weak = ring;
  SCOPED_TRACE(type_name(*ring));
  for (std::size_t index = 0; index != count; ++index, ring = static_ref_cast<T>(ring->next)) {
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(ring.get()) % alignof(T), 0);
    ASSERT_EQ(Heap::of(*ring), &heap);
  }
  settle(heap);
  EXPECT_EQ(heap.collect(), 0);
  EXPECT_EQ(weak.lock(), ring);
  ring = nullptr;
  EXPECT_EQ(heap.collect(), count);
  EXPECT_TRUE(weak.expired());
}

template <std::size_t Size>
struct Padding {
  Padding() { bytes.back() = 1; }
  ~Padding() { EXPECT_EQ(bytes.back(), 1); }
  std::array<char, Size> bytes;
};

template <std::size_t Offset>
struct Behind : Padding<Offset>, Node {};

struct Printable {
  virtual ~Printable() = default;
};
struct Hashable {
  virtual ~Hashable() = default;
};
struct Virtual : Node {
  virtual ~Virtual() = default;
};
struct Mixed : Printable, Hashable, Node {};

TEST_P(Layout, TheObjectBaseMayBeAnywhere) {
  expect_usable<Virtual>(heap, 300);
  expect_usable<Mixed>(heap, 300);
  expect_usable<Behind<24>>(heap, 300);
  expect_usable<Behind<20'000>>(heap, 10);
  expect_usable<Behind<200'000>>(heap, 3);
}

TEST_P(Layout, AnObjectBaseBeyondReachIsRefused) {
  EXPECT_THAT([&] { heap.make<Behind<3 * mebibyte>>(); },
              testing::ThrowsMessage<std::bad_alloc>(testing::HasSubstr("first 2 MiB")));
}

template <std::size_t Alignment, std::size_t Size = 1>
struct alignas(Alignment) Aligned : Node, Padding<Size> {};

TEST_P(Layout, ObjectsMayBeOverAlignedAndHuge) {
  expect_usable<Aligned<16, 20>>(heap, 100);
  expect_usable<Aligned<64, 520>>(heap, 100);
  expect_usable<Aligned<4096, 33'000>>(heap, 5);
  expect_usable<Aligned<65'536>>(heap, 5);
  expect_usable<Aligned<8, 9 * mebibyte>>(heap, 3);
}

TEST_P(Layout, TrailingElementsMayBeOverAligned) {
  struct alignas(128) Line {
    char first;
  };
  struct Lines : Object {
    explicit Lines(TrailingSpace<Line> space) : lines(space) {}
    Trailing<Line> lines;
  };
  std::vector<Ref<Lines>> all;
  for (std::size_t index = 0; index != 900; ++index) {
    all.push_back(heap.make<Lines>(trailing<Line>(index / 3)));
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(all.back()->lines.data()) % 128, 0);
  }
}

TEST_P(Pages, CellsOfEverySizeDoNotOverlapAndWasteUnderAQuarter) {
  std::vector<Ref<Blob>> blobs;
  for (std::size_t size = 0; size < 5 * mebibyte; size += 1 + size / 9) {
    for (int copy = 0; copy != 3; ++copy) {
      const std::size_t before = heap.stats().live_bytes;
      const Ref<Blob> blob = blobs.emplace_back(make_blob(heap, size));
      ASSERT_LE(heap.stats().live_bytes - before, (sizeof(Blob) + size) * 5 / 4);
      std::memset(blob->bytes.data(), static_cast<int>(blobs.size()), size);
    }
  }
  for (std::size_t index = 0; index != blobs.size(); ++index) {
    const std::span<std::byte> bytes = blobs[index]->bytes;
    if (bytes.empty()) continue;
    ASSERT_EQ(bytes.front(), static_cast<std::byte>(index + 1));
    ASSERT_EQ(bytes.back(), static_cast<std::byte>(index + 1));
  }
}

TEST_P(Pages, AreReusedByOtherSizes) {
  for (std::size_t size = 8; size < 100'000; size *= 3) {
    std::vector<Ref<Blob>> blobs(4 * mebibyte / (sizeof(Blob) + size));
    for (Ref<Blob>& blob : blobs) blob = make_blob(heap, size);
  }
  EXPECT_LT(heap.stats().committed_bytes, 12 * mebibyte);
}

TEST_P(Pages, OfAHugeObjectAllLeadToItsHeapUntilItGoes) {
  StrictHeap other{config()};
  const Ref<Blob> neighbour = make_blob(other, 9 * mebibyte);
  Ref<Blob> blob = make_blob(heap, 600 * mebibyte);
  const auto first = reinterpret_cast<std::uintptr_t>(blob->bytes.data());
  const std::uintptr_t last = first + blob->bytes.size() - 1;
  const auto expect_owner = [&](const detail::HeapState* owner) {
    for (std::uintptr_t address = last; address > first; address -= mebibyte) {
      ASSERT_EQ(detail::heap_containing(address), owner) << address - first;
    }
    EXPECT_EQ(detail::heap_containing(reinterpret_cast<std::uintptr_t>(&neighbour->bytes.back())),
              &other.state());
  };
  expect_owner(&heap.state());
  blob = nullptr;
  expect_owner(nullptr);
}

TEST_P(Pages, OfAHugeVectorLetItsElementsFindTheirHeap) {
  Vector<Vector<int>> rows{heap, 1'000'000};
  rows.back().push_back(1);
  EXPECT_THAT(rows.back(), testing::ElementsAre(1));
}

TEST_P(Pages, OfAHugeObjectGoBackToTheSystem) {
  Ref<Blob> blob = make_blob(heap, 100 * mebibyte);
  blob->bytes.back() = std::byte{1};
  EXPECT_GE(heap.stats().committed_bytes, 100 * mebibyte);
  blob = nullptr;
  settle(heap);
  EXPECT_LT(heap.stats().committed_bytes, mebibyte);
}

TEST_P(Pages, AQuarantineDelaysReuseAndStaysInProportion) {
  StrictHeap checked{config("quarantine=32KiB, memory_limit=16KiB")};
  const std::size_t cell_size = detail::class_size(detail::size_class(sizeof(Node)));
  std::map<const Node*, std::size_t> last_freed;
  for (std::size_t made = 1; made != 8000; ++made) {
    const std::size_t before = std::exchange(last_freed[checked.make<Node>().get()], made);
    ASSERT_TRUE(before == 0 || (made - before) * cell_size > 32 << 10) << made;
  }
  // The held cells and their red zones may lie across three pages.
  EXPECT_LE(last_freed.size() * cell_size, 3 * detail::page_size / 2);
  EXPECT_EQ(checked.stats().live_bytes, 0);
}

TEST_P(Pages, AQuarantineGivesWayWhenTheSystemRefuses) {
  StrictHeap checked{config("quarantine=1GiB")};
  make_blob(checked, mebibyte);
  EXPECT_LE(checked.stats().committed_bytes, detail::page_size);  // Only its addresses are held.
  detail::os::limit_maps(0);
  for (int made = 0; made != 10; ++made) EXPECT_NO_THROW(make_blob(checked, mebibyte));
  detail::os::limit_maps(-1);
}

#ifdef CYCLEGC_ASAN
void touch(const std::byte& byte) {
  [[maybe_unused]] const std::byte copy = *static_cast<const volatile std::byte*>(&byte);
}

TEST(AddressSanitizerDeathTest, SeesUseOfAFreedCellAndPastTheEndOfOne) {
  Heap heap;
  for (const std::size_t size : {104U, 100'000U, 5'000'000U}) {
    Ref<Blob> blob = make_blob(heap, size);
    const std::byte* const bytes = blob->bytes.data();
    touch(bytes[size - 1]);
    EXPECT_DEATH(touch(bytes[size]), "use-after-poison");
    blob = nullptr;
    EXPECT_DEATH(touch(bytes[0]), "use-after-poison");
  }
}
#endif

TEST_P(Pages, ASmallHeapFillsItsHolesBeforeItTouchesMore) {
  std::vector<Ref<Leaf>> leaves(1024);
  for (Ref<Leaf>& leaf : leaves) leaf = heap.make<Leaf>();
  const Leaf* highest = nullptr;
  for (std::size_t round = 0; round != 40; ++round) {
    const auto quarter = std::span{leaves}.subspan(round % 4 * 256, 256);
    std::ranges::fill(quarter, nullptr);
    for (Ref<Leaf>& leaf : quarter) {
      leaf = heap.make<Leaf>();
      highest = std::max<const Leaf*>(highest, leaf.get(), std::less{});
    }
  }
  EXPECT_LE(reinterpret_cast<std::uintptr_t>(highest) % detail::page_size, 1100 * sizeof(Leaf));
}

}  // namespace
}  // namespace cyclegc::test
