#pragma once

#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <cyclegc/cyclegc.hpp>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "support/mapping_limit.hpp"
#include "support/scale.hpp"

namespace cyclegc::test {

/// A heap that fails the test if it reports an error, or is destroyed with objects still held.
class StrictHeap : public Heap {
 public:
  explicit StrictHeap(const Config& settings = {}) : Heap(settings) {
    on_error([](std::string_view message) { ADD_FAILURE() << message; });
    on_held_at_exit([](std::span<const HeldType> held) {
      for (const HeldType& type : held) ADD_FAILURE() << type.objects << " held: " << type.name;
    });
  }

  [[nodiscard]] std::uint64_t live() const { return stats().live_objects; }

  /// From now on, errors are added to `errors` and do not fail the test.
  void expect_errors() {
    on_error([this](std::string_view message) { errors.emplace_back(message); });
  }

  std::vector<std::string> errors;
};

/// One way to run a test.
struct Setting {
  std::string_view collector;
  bool stress = false;

  friend std::ostream& operator<<(std::ostream& out, const Setting& setting) {
    return out << setting.collector << (setting.stress ? "_stress" : "");
  }
};

/// Runs each test on a fresh heap of each `Setting`. Declare suites with the macros below.
class HeapTest : public testing::TestWithParam<Setting> {
 protected:
  /// This run's config, overridden by `text`.
  [[nodiscard]] static Config config(std::string_view text = {}) {
    return Config{.stress = GetParam().stress}
        .with("collector=" + std::string{GetParam().collector})
        .with(text);
  }

  StrictHeap heap{config()};
};

inline std::vector<Setting> settings(bool with_stress) {
  std::vector<Setting> all;
  for (const std::string_view collector : {"generational", "incremental", "bounded"}) {
    all.push_back({collector, false});
    if (with_stress) all.push_back({collector, true});
  }
  return all;
}

}  // namespace cyclegc::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare
#define CYCLEGC_SUITE_OF(Suite, with_stress)                                                   \
  using Suite = ::cyclegc::test::HeapTest;                                                     \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(::cyclegc::test::settings(with_stress)), \
                           testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

/// Declares a suite whose `TEST_P`s run under every collector, with and without `stress=on`.
#define CYCLEGC_SUITE(Suite) CYCLEGC_SUITE_OF(Suite, true)
/// The same without stress, for tests that are large or that count pauses.
#define CYCLEGC_CALM_SUITE(Suite) CYCLEGC_SUITE_OF(Suite, false)
