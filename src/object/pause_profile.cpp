#include "object/pause_profile.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "object/object_store.hpp"

namespace cyclegc::detail {
namespace {

using Role = HostCode::Role;

constexpr std::size_t role_count = static_cast<std::size_t>(Role::callback) + 1;

// A trial may trace objects of another heap, which is not being profiled.
std::optional<PauseProfile::Call> call_of(Role role, const Object& object) noexcept {
  PauseProfile* const profile = store_of(object).profile;
  if (profile == nullptr) return std::nullopt;
  return std::optional<PauseProfile::Call>{std::in_place, *profile,
                                           HostCode{role, header(object).type()}};
}

}  // namespace

PauseProfile::Call::Call(PauseProfile& profile, HostCode code) noexcept
    : profile_(profile), caller_(std::exchange(profile.running_, code)) {
  if (profile_.charged_ != code) profile_.turn_to(code, Clock::now());
}

PauseProfile::Call::~Call() {
  profile_.running_ = caller_;
  if (caller_ && profile_.charged_ != caller_) profile_.turn_to(caller_, Clock::now());
}

void PauseProfile::begin() noexcept {
  stages_.clear();
  shares_.clear();
  charged_.reset();
}

std::optional<PauseProfile::Share> PauseProfile::end(Clock::time_point now) noexcept {
  turn_to(std::nullopt, now);
  if (shares_.empty()) return std::nullopt;
  return std::ranges::max(shares_, {}, &Share::time);
}

bool PauseProfile::begin_stage(const char* name) noexcept {
  if (in_stage_) return false;
  const Clock::time_point now = Clock::now();
  turn_to(running_, now);
  try {
    if (stages_.empty() || stages_.back().name != name) stages_.push_back({name, now, now});
  } catch (const std::bad_alloc&) {
    return false;
  }
  return in_stage_ = true;
}

void PauseProfile::end_stage() noexcept {
  in_stage_ = false;
  turn_to(running_, stages_.back().end = Clock::now());
}

void PauseProfile::turn_to(std::optional<HostCode> code, Clock::time_point now) noexcept {
  const std::optional<HostCode> last = std::exchange(charged_, code);
  const Clock::duration time = now - std::exchange(charged_since_, now);
  if (!last) return;
  try {
    const std::size_t key = last->type * role_count + static_cast<std::size_t>(last->role);
    if (key >= places_.size()) places_.resize(2 * key + 1);
    std::uint32_t& place = places_[key];
    if (place >= shares_.size() || shares_[place].code != *last) {
      place = static_cast<std::uint32_t>(shares_.size());
      shares_.push_back({*last, {}});
    }
    shares_[place].time += time;
  } catch (const std::bad_alloc&) {  // The time goes to nobody.
  }
}

TypeOps make_profiled_ops() noexcept {
  TypeOps timed;

  timed.trace = [](Object& object, EdgeRoom room, EdgeSink& sink, bool takes) noexcept {
    const auto call = call_of(Role::trace, object);
    return ops_of(object).trace(object, room, sink, takes);
  };

  timed.destroy = [](Object& object) noexcept {
    const auto call = call_of(Role::destructor, object);
    return ops_of(object).destroy(object);
  };
  timed.finalize = [](Object& object) {
    const auto call = call_of(Role::finalizer, object);
    ops_of(object).finalize(object);
  };
  return timed;
}

}  // namespace cyclegc::detail
