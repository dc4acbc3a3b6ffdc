#include <ucontext.h>

#include "roots/frames.hpp"
#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

CYCLEGC_SUITE(Fibers);

// The saved registers are outside its stack, where no scan looks.
class Fiber {
 public:
  explicit Fiber(std::function<void(Fiber&)> body) : body_(std::move(body)) {
    getcontext(&context_);
    context_.uc_stack = {.ss_sp = stack_.data(), .ss_flags = 0, .ss_size = stack_.size()};
    context_.uc_link = &caller_;
    makecontext(&context_, [] { running->body_(*running); }, 0);
  }

  void resume() {
    running = this;
    swapcontext(&caller_, &context_);
  }
  void yield() { swapcontext(&context_, &caller_); }

  [[nodiscard]] const std::byte* begin() const { return stack_.data(); }
  [[nodiscard]] const std::byte* end() const { return stack_.data() + stack_.size(); }

 private:
  static inline Fiber* running = nullptr;

  std::function<void(Fiber&)> body_;
  std::vector<std::byte> stack_{std::size_t{256} << 10};
  ucontext_t context_{};
  ucontext_t caller_{};
};

TEST_P(Fibers, HoldObjectsWhileTheyRunAndWhileTheyWait) {
  StrictHeap scanned{config("roots=conservative")};
  std::size_t lost = SIZE_MAX;
  const auto fiber = std::make_unique<Fiber>([&](Fiber& self) {
    lost = lost_from_registers(scanned, [&] {
      scanned.collect();
      while_away(scanned, [&] { self.yield(); });
    });
  });
  add_stack(scanned, fiber->begin(), fiber->end());
  EXPECT_EQ(lost_from_registers(scanned, [&] { while_away(scanned, [&] { fiber->resume(); }); }),
            0);

  const std::uint64_t before = scanned.stats().scanned_root_bytes;
  scanned.collect();
  EXPECT_LT(scanned.stats().scanned_root_bytes - before, fiber->end() - fiber->begin())
      << "only the part in use is scanned";
  fiber->resume();
  EXPECT_EQ(lost, 0);
}

TEST_P(Fibers, ThatSwitchUnannouncedHaveTheirWholeStacksScanned) {
  StrictHeap scanned{config("roots=conservative")};
  std::size_t lost = SIZE_MAX;
  const auto fiber = std::make_unique<Fiber>([&](Fiber& self) {
    lost = lost_from_an_array(scanned, [&] {
      scanned.collect();
      self.yield();
    });
  });
  add_stack(scanned, fiber->begin(), fiber->end());
  EXPECT_EQ(lost_from_an_array(scanned, [&] { fiber->resume(); }), 0);
  scanned.collect();
  fiber->resume();
  EXPECT_EQ(lost, 0);
}

TEST_P(Fibers, OnAnUnknownStackFreeNothingAndSaySo) {
  StrictHeap scanned{config("roots=conservative")};
  scanned.expect_errors();
  const auto fiber = std::make_unique<Fiber>([&](Fiber& /*self*/) {
    litter(scanned, 100);
    scanned.collect();
    scanned.collect();
  });
  fiber->resume();
  EXPECT_EQ(scanned.live(), 200);
  EXPECT_THAT(scanned.errors, testing::ElementsAre(testing::HasSubstr("add_stack")));
  scanned.safepoint();
  EXPECT_LT(scanned.live(), 20);
}

}  // namespace
}  // namespace cyclegc::test
