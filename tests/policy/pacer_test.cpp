#include "policy/pacer.hpp"

#include <gtest/gtest.h>

#include "policy/rate_limiter.hpp"
#include "support/scale.hpp"

namespace cyclegc::test {
namespace {

using detail::Pacer;
using Scope = Pacer::Scope;

// A pacer whose last trial of all pages found `live_bytes` alive, at half a unit for each byte.
class PacerFixture {
 public:
  explicit PacerFixture(std::uint64_t live_bytes, std::uint32_t overhead_percent = 50)
      : pacer(overhead_percent, 0) {
    allocate(live_bytes);
    pacer.begin_trial({Scope::all});
    const SurveyReport report{.enrolled_bytes = live_bytes, .covers_heap = true};
    pacer.pay_debt(live_bytes / 2, 0, report);
    pacer.end_trial(report);
  }

  void allocate(std::uint64_t bytes, std::uint64_t largest = 0, bool is_reachable = false) {
    now.clock += bytes;
    now.used_bytes += bytes;
    now.largest_allocation = largest;
    pacer.update(now, is_reachable);
  }

  void grow_until_full_trial() {
    while (pacer.get_due_plan(false).value_or(Pacer::Plan{Scope::recent}).scope != Scope::all) {
      allocate(4096);
    }
    pacer.begin_trial({Scope::all});
  }

  Counters now{.limit = UINT64_MAX};
  Pacer pacer;
};

TEST(Pacer, HeadroomIsAShareOfLiveBytesAboveAMinimum) {
  EXPECT_EQ(PacerFixture{mebibyte}.pacer.get_headroom(), 4 * mebibyte);
  EXPECT_EQ(PacerFixture{100 * mebibyte}.pacer.get_headroom(), 50 * mebibyte);
  EXPECT_EQ(PacerFixture(100 * mebibyte, 200).pacer.get_headroom(), 200 * mebibyte);
}

TEST(Pacer, TheGoalStaysBelowTheMemoryLimit) {
  PacerFixture fixture{100 * mebibyte};
  fixture.now.limit = 120 * mebibyte;
  fixture.allocate(0);
  EXPECT_EQ(fixture.pacer.get_headroom(), 10 * mebibyte);
}

TEST(Pacer, GrowthCallsForRecentPagesAndThenForAll) {
  PacerFixture fixture{100 * mebibyte};
  fixture.allocate(20 * mebibyte);
  EXPECT_FALSE(fixture.pacer.get_due_plan(false));
  fixture.allocate(10 * mebibyte);
  EXPECT_EQ(fixture.pacer.get_due_plan(false).value().scope, Scope::recent);
  EXPECT_EQ(fixture.pacer.get_due_plan(false).value().since, 100 * mebibyte);
  EXPECT_EQ(fixture.pacer.get_due_plan(true).value().scope, Scope::sample);
  EXPECT_EQ(fixture.pacer.get_debt(), 0U);
  fixture.allocate(55 * mebibyte);
  EXPECT_EQ(fixture.pacer.get_due_plan(true).value().scope, Scope::all);
}

TEST(Pacer, AHeapThatDoesNotGrowIsStillTriedInFull) {
  PacerFixture fixture{100 * mebibyte};
  fixture.now.clock += 790 * mebibyte;
  fixture.allocate(0);
  EXPECT_FALSE(fixture.pacer.get_due_plan(true));
  fixture.now.clock += 10 * mebibyte;
  fixture.allocate(0);
  EXPECT_EQ(fixture.pacer.get_due_plan(true).value().scope, Scope::all);
}

TEST(Pacer, DebtIsProportionalToBytesAndIndependentOfHeapSize) {
  const auto get_debt = [](std::uint64_t live_bytes, std::uint64_t bytes) {
    PacerFixture fixture{live_bytes};
    fixture.grow_until_full_trial();
    const Work before = fixture.pacer.get_debt();
    fixture.allocate(bytes);
    return static_cast<double>(fixture.pacer.get_debt() - before);
  };
  const double debt = get_debt(100 * mebibyte, mebibyte);
  EXPECT_GT(debt, mebibyte / 2);
  EXPECT_NEAR(get_debt(100 * mebibyte, 2 * mebibyte), 2 * debt, debt / 100);
  EXPECT_NEAR(get_debt(1000 * mebibyte, mebibyte), debt, debt / 100);
}

TEST(Pacer, DebtStaysUntilItIsPaidAndSmallDebtIsNotOverdue) {
  PacerFixture fixture{100 * mebibyte};
  fixture.grow_until_full_trial();
  fixture.allocate(4096);
  EXPECT_GT(fixture.pacer.get_debt(), 0U);
  EXPECT_EQ(fixture.pacer.get_overdue_debt(), 0U);
  fixture.allocate(mebibyte);
  const Work carried_debt = fixture.pacer.get_debt();
  EXPECT_LT(fixture.pacer.get_overdue_debt(), carried_debt / 100)
      << "one large allocation may wait";
  fixture.allocate(mebibyte);
  const Work debt = fixture.pacer.get_debt();
  EXPECT_GT(fixture.pacer.get_overdue_debt(), (debt - carried_debt) * 9 / 10);
  fixture.allocate(0);
  EXPECT_EQ(fixture.pacer.get_debt(), debt);
  fixture.pacer.pay_debt(1000, 0, {.enrolled_bytes = fixture.now.used_bytes});
  EXPECT_EQ(fixture.pacer.get_debt(), debt - 1000);
}

TEST(Pacer, PayingTheDebtEndsTheTrialWithinTwoHeadroomsWhateverItsTrueCost) {
  for (const double true_work_per_byte : {0.01, 0.5, 1.0, 2.0}) {
    PacerFixture fixture{100 * mebibyte};
    fixture.grow_until_full_trial();
    const SurveyReport report{.enrolled_bytes = fixture.now.used_bytes};
    double remaining = true_work_per_byte * static_cast<double>(fixture.now.used_bytes);
    while (remaining > 0) {
      fixture.allocate(16384);
      const Work debt = fixture.pacer.get_debt();
      ASSERT_LE(static_cast<double>(debt), Pacer::max_work_ratio * (16384 + 4096));
      remaining -= static_cast<double>(debt);
      fixture.pacer.pay_debt(debt, 0, report);
    }
    EXPECT_LE(fixture.now.used_bytes, 200 * mebibyte) << true_work_per_byte;
  }
}

TEST(Pacer, OnlyAnAllocationThatSetsARecordIsFree) {
  PacerFixture fixture{100 * mebibyte};
  fixture.grow_until_full_trial();
  const Work before = fixture.pacer.get_debt();
  fixture.allocate(8 * mebibyte, 8 * mebibyte);
  EXPECT_EQ(fixture.pacer.get_debt(), before);
  fixture.allocate(8 * mebibyte, 8 * mebibyte);
  EXPECT_GT(fixture.pacer.get_debt(), before + 4 * mebibyte);
}

TEST(Pacer, GrowthThatIsKnownToBeReachableOwesNothing) {
  PacerFixture fixture{100 * mebibyte};
  fixture.grow_until_full_trial();
  const Work before = fixture.pacer.get_debt();
  for (int count = 0; count != 100; ++count) fixture.allocate(8 * mebibyte, 8 * mebibyte, true);
  EXPECT_EQ(fixture.pacer.get_debt(), before);
}

TEST(Pacer, WhatATrialFreesIsNotCountedAsLive) {
  PacerFixture fixture{100 * mebibyte};
  fixture.grow_until_full_trial();
  const SurveyReport report{
      .enrolled_bytes = 100 * mebibyte, .dead_bytes = 24, .covers_heap = true};
  const std::uint64_t freed_bytes = fixture.now.used_bytes - 50 * mebibyte;  // Mostly leaves.
  fixture.allocate(10 * mebibyte);
  fixture.pacer.pay_debt(mebibyte, freed_bytes, report);
  fixture.pacer.end_trial(report);
  EXPECT_EQ(fixture.pacer.get_headroom(), 25 * mebibyte);
  EXPECT_EQ(fixture.pacer.get_debt(), 0U);
}

TEST(RateLimiter, ADeficitIsOnlyThatOfTheLastWork) {
  detail::RateLimiter limiter;
  for (int count = 0; count != 100; ++count) limiter.spend_tokens(50);
  EXPECT_FALSE(limiter.has_tokens());
  limiter.add_tokens(51, 1000);
  EXPECT_TRUE(limiter.has_tokens());
  limiter.add_tokens(UINT64_MAX, 1000);
  limiter.spend_tokens(1000);
  EXPECT_FALSE(limiter.has_tokens());
}

}  // namespace
}  // namespace cyclegc::test
