#include <gmock/gmock.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "os/virtual_memory.hpp"

namespace cyclegc::detail::os {
namespace {

bool is_kernel_at_least(const char* min_release) {
  utsname system{};
  return ::uname(&system) == 0 && ::strverscmp(system.release, min_release) >= 0;
}

std::size_t count_resident_bytes(std::byte* memory, std::size_t size) {
  const auto page_bytes = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  std::vector<unsigned char> page_states(size / page_bytes);
  EXPECT_EQ(::mincore(memory, size, page_states.data()), 0);
  const auto is_resident = [](unsigned char state) { return (state & 1) != 0; };
  return page_bytes * static_cast<std::size_t>(std::ranges::count_if(page_states, is_resident));
}

TEST(VirtualMemory, PopulatingMakesOnlyThatRangeResident) {
  if (!is_kernel_at_least("5.14")) GTEST_SKIP() << "MADV_POPULATE_WRITE needs Linux 5.14";
  std::byte* const memory = map(3 * granule);
  populate(memory + granule, granule);
  EXPECT_EQ(count_resident_bytes(memory + granule, granule), granule);
  EXPECT_EQ(count_resident_bytes(memory, 3 * granule), granule);
  unmap(memory, 3 * granule);
}

TEST(VirtualMemory, DiscardingReleasesLockedPages) {
  if (!is_kernel_at_least("5.18")) GTEST_SKIP() << "MADV_DONTNEED_LOCKED needs Linux 5.18";
  std::byte* const memory = map(granule);
  std::fill_n(memory, granule, std::byte{1});
  ASSERT_EQ(::mlock(memory, granule), 0);
  discard(memory, granule);
  EXPECT_EQ(count_resident_bytes(memory, granule), 0U);
  unmap(memory, granule);
}

}  // namespace
}  // namespace cyclegc::detail::os
