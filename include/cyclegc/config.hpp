#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "cyclegc/detail/platform.hpp"

namespace cyclegc {

/// The built-in collectors.
enum class CollectorKind : std::uint8_t { generational, incremental, bounded };

/// Where a requested collection may run.
enum class SafepointMode : std::uint8_t {
  allocation,  ///< At the end of any `make`, and wherever `manual` allows.
  manual,      ///< Only in `safepoint`, `step`, `idle` and `collect`.
};

/// When finalizers run.
enum class FinalizerMode : std::uint8_t {
  prompt,    ///< As the object dies.
  deferred,  ///< In `Heap::run_finalizers`.
};

/// How often `incremental` charges its mark to `work_to_do`.
enum class MarkCharge : std::uint8_t { twice, once };

/// The two readings of the proposed floor under `incremental`'s budget.
enum class BudgetFloor : std::uint8_t {
  none,     ///< Debt skips whole collections, as in CPython 3.14.4.
  literal,  ///< The budget never falls below the young count, which also cancels the mark's debt.
  young,    ///< Young objects are always collected; debt gates only old objects and the next mark.
};

/// What keeps an object alive, besides its count.
enum class RootMode : std::uint8_t {
  counted,       ///< Nothing: every reference is counted.
  conservative,  ///< Any word on the stack or in a register, and the host's root callback.
  precise,       ///< Only the host's root callback. No stack is scanned.
};

/// A config that cannot be used. The message names the key or value and what would be valid.
class CYCLEGC_API ConfigError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The name of a file to write, or empty for none. It holds its text in place, so that a `Config`
/// can be a constant.
class OutputPath {
 public:
  /// In bytes. A longer path throws `ConfigError`.
  static constexpr std::size_t longest = 1023;

  constexpr OutputPath() noexcept = default;
  // NOLINTBEGIN(google-explicit-constructor): any string stands for a path
  constexpr OutputPath(std::string_view path) {
    if (path.size() > longest) too_long();
    path.copy(text_.data(), path.size());
  }
  constexpr OutputPath(const char* path) : OutputPath(std::string_view{path ? path : ""}) {}
  OutputPath(const std::string& path) : OutputPath(std::string_view{path}) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] constexpr bool empty() const noexcept { return text_.front() == '\0'; }
  [[nodiscard]] constexpr std::string_view view() const noexcept { return text_.data(); }

  friend bool operator==(const OutputPath&, const OutputPath&) = default;

 private:
  [[noreturn]] CYCLEGC_API static void too_long();

  std::array<char, longest + 1> text_{};
};

/// A heap's settings. Each field is also a key of the text form; docs/config.md lists them.
struct CYCLEGC_API Config {
  CollectorKind collector = CollectorKind::bounded;
  SafepointMode safepoint = SafepointMode::allocation;
  FinalizerMode finalizers = FinalizerMode::prompt;
  /// Most bytes of cells and external memory; 0 is no limit.
  std::size_t memory_limit = 0;
  /// Collect at every safe point, in the smallest slices.
  bool stress = false;
  /// Whether `CYCLEGC_OPTIONS` overrides this config when a heap is made.
  bool environment = true;

  /// `bounded`: the longest that one slice should take.
  std::chrono::nanoseconds pause_target = std::chrono::microseconds{100};
  /// `bounded`: garbage allowed, in percent of live memory. More saves time.
  std::uint32_t memory_overhead = 50;

  /// `generational` and `incremental`: net new containers between collections; 0 is never.
  std::uint32_t threshold0 = 2000;
  /// `generational`: young collections per middle one. `incremental`: divides the scan rate.
  std::uint32_t threshold1 = 10;
  /// `generational`: middle collections per full one.
  std::uint32_t threshold2 = 10;

  /// `incremental`: begin each pass by marking all that the roots reach.
  bool mark_at_start = true;
  MarkCharge mark_charge = MarkCharge::twice;
  BudgetFloor budget_floor = BudgetFloor::none;

  /// Memory that is kept however long it lies unused, in percent of the live bytes.
  std::uint32_t retain_factor = 115;
  /// The same in bytes, if that is more; `SIZE_MAX` never returns a page.
  std::size_t retain_floor = std::size_t{4} << 20;
  /// Free pages are never kept beyond this total; 0 is no cap.
  std::size_t retain_cap = 0;
  /// In a host that calls `idle`, the unused memory above that halves this often.
  std::chrono::nanoseconds retain_half_life = std::chrono::milliseconds{500};
  /// It also halves when the host has allocated this many times what is kept; 0 keeps none of it.
  std::uint32_t retain_turnover = 8;

  /// `idle` brings the next collection forward once it is this near, in percent.
  std::uint32_t idle_threshold = 33;
  /// The growth in bytes for which latency-critical phases may hold pauses back.
  std::size_t critical_allowance = std::size_t{16} << 20;

  RootMode roots = RootMode::counted;
  /// A scanned word may point anywhere inside an object.
  bool interior_pointers = true;
  /// An object that is larger than this is held only by words that point to its first 64 KiB.
  std::size_t interior_limit = std::size_t{100} << 10;
  /// Scan a word at every byte offset, for packed structures.
  bool unaligned_roots = false;
  /// The bits to clear from a scanned word before it is taken as an address.
  std::uint64_t tag_mask = 0;
  /// Avoid allocating in free pages that scanned words point to.
  bool blacklist = true;
  /// Zero the dead part of the stack, so that stale words do not keep objects alive.
  bool clear_stack = true;

  /// Check the heap around every pause.
  bool verify = false;
  /// Where to add one line for each pause: a file, "stderr" or "stdout".
  OutputPath log{};
  /// Shorter pauses are left out of the log.
  std::chrono::nanoseconds log_threshold{};
  /// The file to which to add pauses, phases and heap size, as Chrome trace JSON.
  OutputPath timeline{};
  /// Shorter pauses are left out of the timeline.
  std::chrono::nanoseconds timeline_threshold{};
  /// The bytes of freed cells that are kept from reuse, so that a memory checker sees a use after
  /// free. The default, `SIZE_MAX`, leaves it to whether a checker is present.
  std::size_t quarantine = SIZE_MAX;

  /// The defaults, overridden by `text`. Throws `ConfigError`.
  [[nodiscard]] static Config parse(std::string_view text);
  /// The defaults, overridden by the file's text. Throws `ConfigError`.
  [[nodiscard]] static Config load(const std::string& path);
  /// This config, overridden by `text`. Throws `ConfigError`.
  [[nodiscard]] Config with(std::string_view text) const;
  /// What a heap made from this config uses: `CYCLEGC_OPTIONS` is applied if `environment` is on,
  /// and every field is checked against its range. Throws `ConfigError`, also if the variable
  /// weakens a key that memory safety depends on.
  [[nodiscard]] Config resolved() const;
  /// Text that parses to an equal config.
  [[nodiscard]] std::string to_string() const;

  friend bool operator==(const Config&, const Config&) = default;
};

}  // namespace cyclegc
