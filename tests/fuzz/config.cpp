// Text is either rejected with a short, printable message, or gives a config that survives printing
// and that a heap can run with.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cyclegc/heap.hpp>
#include <new>
#include <string_view>

#include "model/require.hpp"

namespace {

using cyclegc::Config;
using cyclegc::model::require;

struct Loop : cyclegc::Object {
  void trace(auto& visit) { visit(self); }
  cyclegc::Ref<Loop> self{this};
};

void check_message(std::string_view message) {
  require(!message.empty() && message.size() < 2000, "a message is empty or very long");
  require(std::ranges::none_of(message, [](unsigned char byte) { return byte < ' '; }),
          "a message has a control character");
}

void run_heap(Config config) {
  config.environment = false;
  config.log = config.timeline = {};  // They would write wherever the input says.
  cyclegc::Heap heap{config};
  try {
    for (int count = 0; count != 8; ++count) heap.make<Loop>();
  } catch (const std::bad_alloc&) {
    require(config.memory_limit != 0, "memory ran out with no limit");
  }
  heap.step();
  heap.collect();
  require(config.roots == cyclegc::RootMode::conservative || heap.stats().live_objects == 0,
          "garbage survived collect()");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Config config;
  try {
    config = Config::parse({reinterpret_cast<const char*>(data), size});
  } catch (const cyclegc::ConfigError& error) {
    check_message(error.what());
    return 0;
  }
  require(Config::parse(config.to_string()) == config, "a config changed when it was printed");
  run_heap(config);
  return 0;
}
