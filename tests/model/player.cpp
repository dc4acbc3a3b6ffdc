#include "model/player.hpp"

#include <algorithm>
#include <chrono>
#include <new>
#include <optional>
#include <span>
#include <thread>

#include "model/erratic_policy.hpp"
#include "model/require.hpp"
#include "model/structures.hpp"
#include "model/world.hpp"

namespace cyclegc::model {
namespace {

using namespace std::chrono_literals;

// The last root is for `StructureBuilder`.
constexpr std::size_t walked_roots = World::root_count - 1;
constexpr std::size_t operations_per_thread = 500;
constexpr std::size_t audits_per_verification = 16;
constexpr std::size_t structures_per_program = 16;

std::vector<std::unique_ptr<Heap>> make_heaps(const Setup& setup, std::uint64_t seed) {
  std::vector<std::unique_ptr<Heap>> heaps;
  Config config = setup.config;
  while (heaps.size() != setup.heaps) {
    if (setup.driver == Driver::erratic) {
      heaps.push_back(std::make_unique<Heap>(config, std::make_unique<ErraticPolicy>(++seed)));
    } else {
      config.collector = static_cast<CollectorKind>(setup.driver);
      heaps.push_back(std::make_unique<Heap>(config));
    }
  }
  return heaps;
}

// Turns operations into changes to a `World`.
class Player {
 public:
  Player(const Setup& setup, std::uint64_t seed, Tally& tally)
      : setup_(setup),
        tally_(tally),
        world_(make_heaps(setup, seed),
               setup.timeless ? World::Mischief::harmless : World::Mischief::any),
        allowance_(setup.largest * (setup.largest > 256 ? 2 : structures_per_program) + 1000) {
    if (setup.root_hints) world_.give_root_hints();
  }

  // Gives a digest of what was alive after each `collect()`.
  std::vector<std::uint64_t> run(const Program& program, Threads threads) {
    threads == Threads::one ? perform_all(program.operations) : pass_around(program.operations);
    tally_.operations += program.operations.size();
    collect();
    for (std::size_t index = 0; index != world_.heap_count(); ++index) {
      const Stats stats = world_.heap(index).stats();
      tally_.objects += stats.allocated_objects;
      tally_.pauses += stats.pauses;
      tally_.surveys += stats.surveys;
    }
    return digests_;
  }

 private:
  // A place, and the last one on the way to it that was not empty.
  struct Walk {
    Place end;
    Place full;
  };

  void perform_all(std::span<const Operation> operations) {
    std::size_t unaudited = 0;
    for (const Operation& operation : operations) {
      try {
        perform(operation);
      } catch (const std::bad_alloc&) {
        require(limited_, "memory ran out with no limit");
      }
      if (++unaudited >= setup_.audit_interval * (1 + world_.population() / 32)) {
        world_.audit();
        if (++audits_ % audits_per_verification == 0 && !no_collect_) world_.verify();
        unaudited = 0;
      }
    }
  }

  void pass_around(std::span<const Operation> operations) {
    world_.prepare_for_threads();
    while (!operations.empty()) {
      const auto turn = operations.first(std::min(operations.size(), operations_per_thread));
      operations = operations.subspan(turn.size());
      const std::jthread owner{[this, turn] {
        world_.adopt();
        perform_all(turn);
      }};
    }
  }

  Walk walk(std::uint16_t name, std::size_t most_hops = 6) const {
    Dice dice{name};
    const Place root{nullptr, dice.below(walked_roots)};
    Walk found{root, root};
    for (std::size_t hops = dice.below(most_hops + 1); hops != 0; --hops) {
      Shadow* const next = world_.at(found.end);
      if (next == nullptr || next->links.empty()) break;
      found.end = {next, dice.below(next->links.size())};
      if (world_.at(found.end) != nullptr) found.full = found.end;
    }
    return found;
  }

  // The first object on a few walks that `suits`.
  template <class Suits>
  Shadow* find(std::uint16_t name, Suits suits) const {
    for (std::uint16_t attempt = 0; attempt != 3; ++attempt) {
      Shadow* const shadow = world_.at(walk(name ^ attempt).full);
      if (shadow != nullptr && suits(*shadow)) return shadow;
    }
    return nullptr;
  }

  void perform(const Operation& operation) {
    const auto code = static_cast<Code>(operation.code % code_count);
    const std::size_t heap = operation.amount % world_.heap_count();
    if (code <= Code::litter) return allocate(code, operation, heap);
    if (code <= Code::post) return change_slot(code, operation);
    if (code <= Code::swap_containers) return change_container(code, operation);
    if (code <= Code::erase_entry) return use_weak(code, operation);
    if (code <= Code::trim) return run_collector(code, operation, world_.heap(heap));
    change_heap(code, operation, heap);
  }

  void allocate(Code code, const Operation& operation, std::size_t heap) {
    Dice dice{operation.amount};
    const Kind kind = kind_at(operation.kind);
    if (code == Code::make) {
      const bool large = setup_.largest > 256 && dice.one_in(8);
      World::Held made = world_.make(heap, kind, dice.skewed(large ? 13 : 3));
      return world_.put(walk(operation.to).end, std::move(made));
    }
    if (code == Code::make_and_throw) {
      return world_.make_and_throw(heap, walk(operation.from).full, dice.one_in(2));
    }
    const std::size_t size = std::min(1 + dice.below(setup_.largest), allowance_);
    allowance_ -= size;
    const std::size_t each = code == Code::build ? size : 1 + dice.skewed(4);
    const Place head{nullptr, walked_roots};
    const Blueprint blueprint{heap, {kind, dice.one_in(2) ? kind : last_kind_}, each, dice.roll()};
    last_kind_ = kind;
    for (std::size_t made = 0; made < size; made += each) {
      tally_.operations +=
          StructureBuilder{world_, blueprint}.build(head, walk(operation.from).full);
      code == Code::build ? world_.move(walk(operation.to).end, head) : world_.clear(head);
    }
  }

  void change_slot(Code code, const Operation& operation) {
    const Place to = walk(operation.to).end;
    const Place from = walk(operation.from, code == Code::descend ? setup_.largest : 6).full;
    switch (code) {
      case Code::move:
        return world_.move(to, from);
      case Code::swap:
        return world_.swap(to, from);
      case Code::clear:
        return world_.clear(from);
      case Code::post:
        return world_.post(from);
      default:
        return world_.copy(to, from);
    }
  }

  void change_container(Code code, const Operation& operation) {
    Shadow* const owner = find(operation.to, [code](const Shadow& shadow) {
      return is_resizable(shadow.kind) ||
             (code == Code::swap_containers && shadow.kind == Kind::weak_map);
    });
    if (owner == nullptr) return;
    if (code == Code::append) {
      const Place added = world_.append(*owner);
      world_.copy(added, walk(operation.from).full);
    } else if (code == Code::remove) {
      if (!owner->links.empty()) world_.remove({owner, operation.amount % owner->links.size()});
    } else if (Shadow* const other = find(operation.from, [owner](const Shadow& shadow) {
                 return shadow.kind == owner->kind && shadow.heap == owner->heap;
               })) {
      world_.swap_containers(*owner, *other);
    }
  }

  void use_weak(Code code, const Operation& operation) {
    const std::size_t weak = operation.amount % World::weak_count;
    if (code == Code::lock_weak) {
      if (setup_.timeless) return world_.check_weak(weak);
      const Place to = walk(operation.to).end;
      return operation.from % 4 == 0 ? world_.fetch(weak, to) : world_.lock_weak(weak, to);
    }
    Shadow* const target = world_.at(walk(operation.from).full);
    if (target == nullptr) return;
    if (code == Code::set_weak) return world_.set_weak(weak, *target, operation.to % 2 == 1);
    Shadow* owner = find(operation.to, [&](const Shadow& shadow) {
      return shadow.kind == (code == Code::watch ? Kind::watcher : Kind::weak_map) &&
             shadow.heap == target->heap;
    });
    if (owner == nullptr) return;
    if (code == Code::watch) return world_.watch(*owner, *target);
    if (code == Code::erase_entry) return world_.erase_entry(*owner, *target);
    const Walk value = walk(operation.amount);
    code == Code::set_entry ? world_.set_entry(*owner, *target, value.full)
                            : world_.get_entry(*owner, *target, value.end);
  }

  void run_collector(Code code, const Operation& operation, Heap& heap) {
    switch (code) {
      case Code::step:
        return static_cast<void>(heap.step());
      case Code::safepoint:
        return heap.safepoint();
      case Code::idle:
        // Long enough to finish, so that the run does not depend on the clock.
        return static_cast<void>(operation.to % 2 == 0 ? heap.idle(1h) : heap.collect_if(0.25));
      case Code::collect_young:
        return static_cast<void>(heap.collect(operation.to % 2));
      case Code::run_finalizers:
        return static_cast<void>(heap.run_finalizers(operation.to % 8));
      case Code::trim:
        return static_cast<void>(heap.trim());
      default:
        collect();
    }
  }

  void change_heap(Code code, const Operation& operation, std::size_t index) {
    Heap& heap = world_.heap(index);
    const bool whole_heap = code == Code::freeze || operation.to % 8 == 0;
    if (code == Code::scope) return change_scope(operation, heap);
    if (code == Code::limit) return change_limit(operation, heap);
    if (code == Code::external) {
      const auto held = static_cast<std::ptrdiff_t>(heap.stats().external_bytes);
      return heap.adjust_external(operation.to * (operation.from % 4) - held);
    }
    no_collect_.reset();
    if (code == Code::unfreeze) return world_.unfreeze(index);
    // Undoing immortality at the end needs exact counts.
    if (code == Code::immortalize && setup_.config.roots == RootMode::conservative) return;
    if (whole_heap) {
      // Immortal garbage would be reachable, and so must not be half way through dying.
      if (setup_.timeless || code == Code::immortalize) collect();
      world_.freeze(index, code == Code::immortalize);
    } else if (Shadow* const shadow = world_.at(walk(operation.from).full)) {
      world_.make_immortal(*shadow);
    }
  }

  void change_limit(const Operation& operation, Heap& heap) {
    if (setup_.timeless) return;
    limited_ = true;
    const Stats stats = heap.stats();
    const std::size_t room = 1 + Dice{operation.to}.skewed(16);
    heap.set_memory_limit(operation.from % 3 == 0 ? 0
                                                  : stats.live_bytes + stats.external_bytes + room);
    // Exceptions are slow, so most limits give way at last.
    heap.on_memory_limit([&heap, refusals = operation.from % 8](std::size_t) mutable {
      if (refusals-- > 0) return false;
      heap.set_memory_limit(0);
      return true;
    });
  }

  void change_scope(const Operation& operation, Heap& heap) {
    no_collect_.reset();
    phase_.reset();
    heap.enable();
    if (operation.to % 6 == 0) no_collect_.emplace(heap);
    if (operation.to % 6 == 1) phase_.emplace(heap, "critical", Latency::critical);
    if (operation.to % 6 == 2) heap.disable();
  }

  void collect() {
    no_collect_.reset();
    phase_.reset();
    digests_.push_back(world_.collect());
    ++tally_.collections;
  }

  const Setup& setup_;
  Tally& tally_;
  World world_;
  std::optional<NoCollectScope> no_collect_;
  std::optional<PhaseScope> phase_;
  std::vector<std::uint64_t> digests_;
  /// The objects that structures may still have.
  std::size_t allowance_;
  std::size_t audits_ = 0;
  Kind last_kind_ = Kind::pair;
  bool limited_ = false;
};

}  // namespace

void play(const Program& program, Tally& tally, Threads threads) {
  Setup setup{program.setup};
  const Driver first = setup.driver;
  const std::vector<std::uint64_t> digests =
      Player{setup, program.setup, tally}.run(program, threads);
  for (const Driver other :
       {Driver::generational, Driver::incremental, Driver::bounded, Driver::erratic}) {
    if (!setup.timeless || other == first) continue;
    setup.driver = other;
    // Only counted roots let a cycle through several heaps be collected.
    if (setup.heaps == 1) {
      setup.config.roots =
          setup.config.roots == RootMode::counted ? RootMode::precise : RootMode::counted;
    }
    require(Player{setup, program.setup, tally}.run(program, threads) == digests,
            "two collectors kept different objects");
    tally.comparisons += digests.size();
  }
}

}  // namespace cyclegc::model
