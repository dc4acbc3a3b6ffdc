#pragma once

#include <cstddef>
#include <cstdint>

// None of these changes `errno`, or the last error on Windows.

namespace cyclegc::detail::os {

/// The size and address of a mapping are a multiple of this, which no system's page size exceeds.
inline constexpr std::size_t granule = std::size_t{64} << 10;

/// Zeroed memory that costs nothing until it is touched, or null. `alignment` is a power of two.
[[nodiscard]] std::byte* map(std::size_t size, std::size_t alignment = granule) noexcept;
/// Ends a whole mapping. If the system refuses, its pages go now and its addresses at a later call.
void unmap(std::byte* memory, std::size_t size) noexcept;
/// Gives back those of the system's pages that lie wholly in a part of a mapping, which need not be
/// aligned and stays usable. Each then reads either as it did or as zeroes.
void discard(std::byte* memory, std::size_t size) noexcept;
/// Says that whole granules are about to be written, which spares a fault for each page in them.
void populate(std::byte* memory, std::size_t size) noexcept;

/// Reserves addresses, at `address_hint` if possible and otherwise anywhere. Null on failure.
[[nodiscard]] std::byte* reserve(std::size_t size, std::uintptr_t address_hint) noexcept;
/// Ends a whole reservation, of which nothing is committed.
void unreserve(std::byte* memory, std::size_t size) noexcept;
/// Makes part of a reservation zeroed memory. False if the system has none.
[[nodiscard]] bool commit(std::byte* memory, std::size_t size) noexcept;
/// Undoes one whole `commit`.
void decommit(std::byte* memory, std::size_t size) noexcept;

}  // namespace cyclegc::detail::os
