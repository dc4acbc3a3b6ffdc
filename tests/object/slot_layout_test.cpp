// Tables of members are written out here, so that these tests need no reflection.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

using MemberKind = detail::MemberInfo::Kind;

detail::MemberInfo make_member(MemberKind kind, std::size_t offset, std::size_t word_count = 1) {
  return {"member", nullptr, offset, word_count * sizeof(void*), kind};
}

std::optional<detail::SlotLayout> make_layout(const std::vector<detail::MemberInfo>& members) {
  return detail::make_slot_layout(members, sizeof(Object));
}

TEST(SlotLayout, AdjacentRefsAreSimple) {
  const auto layout =
      make_layout({make_member(MemberKind::ref, 8), make_member(MemberKind::ref_array, 16, 2),
                   make_member(MemberKind::function, 32, 4)});
  ASSERT_TRUE(layout);
  EXPECT_TRUE(layout->is_simple);
  EXPECT_THAT(std::span{layout->positions}.first(layout->slot_count),
              ::testing::ElementsAre(2, 3, 4));
  EXPECT_FALSE(
      make_layout({make_member(MemberKind::ref, 0), make_member(MemberKind::ref, 16)})->is_simple);
}

TEST(SlotLayout, ALongArrayOrAVectorIsItsOneRange) {
  const auto layout =
      make_layout({make_member(MemberKind::storage, 0), make_member(MemberKind::ref_array, 8, 32)});
  ASSERT_TRUE(layout);
  EXPECT_FALSE(layout->is_simple);
  EXPECT_EQ(layout->kinds[0], detail::SlotKind::storage);
  EXPECT_EQ(layout->range_kind, detail::RangeKind::array);
  EXPECT_EQ(layout->array_size, 32);
  EXPECT_EQ(make_layout({make_member(MemberKind::ref_vector, 0, 3)})->range_kind,
            detail::RangeKind::vector);
}

TEST(SlotLayout, RefusesWhatItCannotDescribe) {
  EXPECT_FALSE(make_layout({make_member(MemberKind::other, 0)}));
  EXPECT_FALSE(make_layout({make_member(MemberKind::ref, 4096)}));
  EXPECT_FALSE(make_layout({make_member(MemberKind::ref_array, 0, 65)}));
  EXPECT_FALSE(make_layout(
      {make_member(MemberKind::ref_array, 0, 8), make_member(MemberKind::ref_array, 64, 5)}));
  EXPECT_FALSE(make_layout(
      {make_member(MemberKind::ref_vector, 0, 3), make_member(MemberKind::ref_vector, 24, 3)}));
}

TEST(MemberTracing, ReportsTheTargetsOfEachKindOfMember) {
  Heap heap;
  const auto get_targets = [](MemberKind kind, auto& value) {
    std::vector<const Object*> targets;
    detail::TargetSink sink{[&](const Object& target) { targets.push_back(&target); }};
    Visitor visit{{sink.edges.data(), sink.edges.data() + sink.edges.size(), SIZE_MAX},
                  &sink,
                  detail::Extent::of(value),
                  false};
    detail::trace_member({"member", nullptr, 0, sizeof value, kind}, &value, visit);
    sink.drain(visit.cursor());
    return targets;
  };
  Ref<Leaf> leaf = heap.make<Leaf>();
  std::array<Ref<Leaf>, 3> array{leaf, nullptr, leaf};
  std::vector<Ref<Leaf>> vector{leaf};
  Vector<Ref<Leaf>> items{heap, 2, leaf};
  using ::testing::ElementsAre;
  EXPECT_THAT(get_targets(MemberKind::ref, leaf), ElementsAre(leaf.get()));
  EXPECT_THAT(get_targets(MemberKind::ref_array, array), ElementsAre(leaf.get(), leaf.get()));
  EXPECT_THAT(get_targets(MemberKind::ref_vector, vector), ElementsAre(leaf.get()));
  EXPECT_THAT(get_targets(MemberKind::storage, items), ElementsAre(::testing::Ne(leaf.get())));
}

}  // namespace
}  // namespace cyclegc::test
