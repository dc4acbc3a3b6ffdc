#include "model/stage.hpp"

#include <algorithm>
#include <bit>
#include <cyclegc/policy.hpp>
#include <utility>

#include "api/heap_core.hpp"
#include "object/cells.hpp"

namespace cyclegc::model {
namespace {

class Hash {
 public:
  template <class... Parts>
  void add(Parts... parts) {
    ((value_ = Dice{value_ ^ static_cast<std::uint64_t>(parts)}.roll()), ...);
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

std::uint32_t serial_of(const Shadow* shadow) { return shadow != nullptr ? shadow->serial : 0; }

void hash_cells(Hash& hash, const detail::HeapCore& core) {
  for (detail::Page* page = core.pages.front(); page != nullptr; page = core.pages.next(*page)) {
    if (page->occupied(0) == 0) continue;
    const detail::Segment& segment = detail::Segment::of(page);
    for (const auto& queue : segment.queue_bits) {
      hash.add(queue[segment.index_of(*page)][0] & page->occupied(0));
    }
    detail::for_each_object(detail::CellBatch{page, 0, page->occupied(0)}, [&](Object& object) {
      hash.add(std::bit_cast<std::uint64_t>(detail::header(object)));
      const detail::TrialCell cell{&object};
      hash.add(cell.is_white() ? 1 + cell.get_tally().byte : 0);
    });
  }
}

detail::HeapCore& core_of(const World& world) {
  return detail::HeapCore::of(&world.heap(0).state());
}

}  // namespace

class Stage::Obedient final : public Policy {
 public:
  explicit Obedient(const std::optional<Verb>& order) : order_(order) {}

  [[nodiscard]] Needs needs() const override { return {.notes = true, .release_budget = 1}; }
  [[nodiscard]] Trigger next_trigger(const Collector& /*collector*/) const override { return {}; }

  Outcome pause(Collector& collector, Request request) override {
    if (request.is_explicit()) return {};
    if (!order_) {
      collector.advance_survey(1);
    } else if (order_ == Verb::start_survey) {
      collector.start_survey(0);
    } else if (order_ == Verb::start_survey_of_suspects) {
      collector.skip_notes(NoteKind::dropped, 1);
      collector.start_survey_of_suspects();
    } else if (order_ == Verb::skip_one_note) {
      collector.skip_notes(NoteKind::dropped, 1);
    } else if (order_ == Verb::tear_down) {
      collector.teardown(1);
    } else {
      const Caps caps = order_ == Verb::try_notes ? Caps{64, 4096} : Caps{1, 1};
      collector.condemn(collector.trial_of_notes(NoteKind::dropped, caps));
    }
    return {};
  }

 private:
  const std::optional<Verb>& order_;
};

Stage::Stage(const Scene& scene)
    : scene_(scene), world_(make_heap(), World::Mischief::resurrects) {}

std::vector<std::unique_ptr<Heap>> Stage::make_heap() {
  Config config;
  config.environment = false;
  config.quarantine = 0;  // Each page that it held back would be one more step of a survey.
  config.safepoint = SafepointMode::manual;
  config.roots = scene_.mode;
  std::vector<std::unique_ptr<Heap>> heaps;
  heaps.push_back(std::make_unique<Heap>(config, std::make_unique<Obedient>(order_)));
  return heaps;
}

Place Stage::place(std::size_t number) const {
  if (number < Scene::roots) return {nullptr, number};
  number -= Scene::roots;
  return {cast_[number / scene_.slots], number % scene_.slots};
}

// Every object ends with a note that it lost a reference, as if the graph had grown by itself.
void Stage::build(std::size_t graph) {
  const auto wings = [](std::size_t object) { return Place{nullptr, 2 * (1 + object)}; };
  cast_.clear();
  for (const Kind kind : scene_.cast) {
    World::Held made = world_.make(0, kind);
    cast_.push_back(made.shadow);
    world_.put(wings(cast_.size() - 1), std::move(made));
    if (is_resizable(kind)) world_.append(*cast_.back());
  }
  for (std::size_t number = 0; number != scene_.places(); ++number) {
    const std::size_t target = scene_.target(graph, number);
    if (target != cast_.size()) world_.copy(place(number), wings(target));
  }
  if (scene_.weak == WeakUse::from_the_start) world_.set_weak(0, *cast_[0], /*with_callback=*/true);
  detail::for_each_object(core_of(world_), detail::take_note);
  for (std::size_t object = 0; object != cast_.size(); ++object) world_.clear(wings(object));
}

void Stage::play(const Sequence& sequence) {
  world_.reset();
  // So that the objects get the same cells, and are visited in the same order.
  core_of(world_).close_empty_pages();
  core_of(world_).candidates.suspicions = 0;
  survey_steps_ = teardown_steps_ = 0;
  build(sequence.graph);
  for (const Move move : std::span{sequence.moves}.first(sequence.length)) {
    perform(move);
    for (std::uint8_t steps = 0; steps != move.steps; ++steps) step();
  }
}

void Stage::perform(Move move) {
  if (move.verb >= Verb::start_survey) return pause(move.verb);
  const Place to = place(move.to);
  const Place from = place(move.from);
  switch (move.verb) {
    case Verb::copy:
      return world_.copy(to, from);
    case Verb::move:
      return world_.move(to, from);
    case Verb::swap:
      return world_.swap(to, from);
    case Verb::swap_containers:
      return world_.swap_containers(*to.owner, *from.owner);
    case Verb::set_weak:
      return world_.set_weak(0, *world_.at(from), /*with_callback=*/true);
    case Verb::lock_weak:
      return world_.lock_weak(0, to);
    case Verb::set_entry:
      return world_.set_entry(*cast_[0], *world_.at(to), from);
    case Verb::get_entry:
      return world_.get_entry(*cast_[0], *world_.at(from), to);
    default:
      return world_.clear(to);
  }
}

void Stage::pause(std::optional<Verb> verb) {
  const detail::CollectorImpl& impl = core_of(world_).impl;
  const auto phase = impl.sliced_trial.phase();
  order_ = verb;
  world_.heap(0).step();

  survey_steps_ = impl.sliced_trial.phase() == phase ? survey_steps_ + (verb ? 0 : 1) : 0;
  teardown_steps_ =
      impl.trial.is_reclaiming() ? teardown_steps_ + (verb == Verb::tear_down ? 1 : 0) : 0;
}

bool Stage::has_step() const {
  const detail::CollectorImpl& impl = core_of(world_).impl;
  return impl.sliced_trial.phase() != detail::SlicedTrial::Phase::idle || impl.has_teardown();
}

void Stage::step() {
  const bool surveying =
      core_of(world_).impl.sliced_trial.phase() != detail::SlicedTrial::Phase::idle;
  pause(surveying ? std::nullopt : std::optional{Verb::tear_down});
}

std::vector<std::uint8_t> Stage::reachable_places() {
  world_.audit();
  std::vector<std::uint8_t> numbers;
  for (std::uint8_t number = 0; number != scene_.places(); ++number) {
    const Shadow* const owner = place(number).owner;
    if (owner == nullptr || world_.was_reached(*owner)) numbers.push_back(number);
  }
  return numbers;
}

bool Stage::allows(Move move) const {
  const Place to = place(move.to);
  const Place from = place(move.from);
  const Shadow* const old = world_.at(to);
  const Shadow* const source = world_.at(from);
  const bool has_map = cast_[0]->kind == Kind::weak_map && world_.was_reached(*cast_[0]);
  switch (move.verb) {
    case Verb::copy:
    case Verb::move:
      return to != from && source != nullptr;
    case Verb::swap:
      return move.to < move.from && old != nullptr && source != nullptr;
    case Verb::clear:
      return to == from && old != nullptr;
    case Verb::swap_containers:
      return move.to < move.from && to.owner != nullptr && is_resizable(to.owner->kind) &&
             from.owner->kind == to.owner->kind;
    case Verb::set_weak:
      return scene_.weak != WeakUse::none && to == from && source != nullptr;
    case Verb::lock_weak:
      return scene_.weak != WeakUse::none && to == from;
    case Verb::set_entry:
      return has_map && old != nullptr && source != nullptr;
    default:
      return has_map && source != nullptr && !source->as_key.empty();
  }
}

std::vector<Move> Stage::possible_moves() {
  std::vector<Move> moves;
  const std::vector<std::uint8_t> places = reachable_places();
  for (std::uint8_t number = 0; Verb{number} <= Verb::tear_down; ++number) {
    const Verb verb{number};
    if (verb >= Verb::start_survey) {
      moves.push_back({verb});
      continue;
    }
    for (const std::uint8_t to : places) {
      for (const std::uint8_t from : places) {
        if (allows({verb, to, from})) moves.push_back({verb, to, from});
      }
    }
  }
  return moves;
}

std::uint64_t Stage::fingerprint() {
  world_.audit();
  const detail::HeapCore& core = core_of(world_);
  Hash hash;
  hash.add(core.impl.sliced_trial.phase(), survey_steps_, teardown_steps_, core.trial_set.status,
           core.atomic_status, core.candidates.suspicions, core.impl.has_teardown());
  hash_cells(hash, core);
  for (std::size_t root = 0; root != World::root_count; ++root) {
    hash.add(serial_of(world_.at({nullptr, root})));
  }
  hash.add(serial_of(world_.weak_target(0)));
  for (const Shadow* const shadow : cast_) {
    hash.add(shadow->gone);
    if (shadow->gone) continue;
    hash.add(shadow->finalized);
    for (const Shadow* const link : shadow->links) hash.add(serial_of(link));
    for (const Entry* const entry : shadow->as_key) hash.add(serial_of(entry->value));
  }
  return hash.value();
}

}  // namespace cyclegc::model
