#include <algorithm>
#include <format>
#include <tuple>

#include "diagnostics/graph/names.hpp"
#include "diagnostics/graph/questions.hpp"

namespace cyclegc {
namespace detail {
namespace {

using inspect::Hold;

const Object& before(const Graph& graph, const Reach& reach, const Object& object) noexcept {
  return *reach.before(*graph.index.find(&object));
}

// Adds the step from `owner` to `next`. One from a key also says which map the entry is in.
void extend_by(std::string& field, const Graph& graph, const Reach& reach, const Object& owner,
               const Object& next) {
  bool done = false;
  for_each_link(owner, [&](const ObjectLink& link) {
    if (link.target != &next || std::exchange(done, true)) return;
    extend_field(field, link, Indexes::shown);
    if (link.kind != ObjectLink::Kind::from_key) return;
    const Object& map = before(graph, reach, *static_cast<const Ephemeron&>(next).table.object);
    if (!is_inside(role_of(map))) field.insert(field.size() - 1, " of " + label(map));
  });
}

std::string hold_text(const inspect::Standing& standing) {
  switch (standing.hold) {
    case Hold::outside:
      return "has " + counted(standing.unexplained, "reference") + " that no trace() explains";
    case Hold::immortal:
      return "is immortal";
    case Hold::frozen:
      return "is frozen, so no collection will free it";
    case Hold::finalizer:
      return "waits for run_finalizers";
    case Hold::pinned:
      return "is pinned by an uncounted root";
    case Hold::none:
      break;
  }
  return "has no unexplained reference";
}

// The middle of a long path, such as one down a list, is left out.
std::string path_text(const std::vector<inspect::Reference>& path) {
  constexpr std::size_t shown_at_each_end = 10;
  std::string text;
  for (std::size_t step = 0; step != path.size(); ++step) {
    if (step == shown_at_each_end && path.size() > 2 * shown_at_each_end + 1) {
      step = path.size() - shown_at_each_end;
      text += "    ... " + counted(step - shown_at_each_end, "more step") + " ...\n";
    }
    text += std::format("    {} -> {}\n", printable(path[step].field), label(path[step].to));
  }
  return text;
}

}  // namespace

inspect::Explanation explain(const Graph& graph, const Object& object) {
  const Reach reach{graph, &object};
  std::vector<const Object*> retaining_path{&object};
  if (reach.before(*graph.index.find(&object)) != nullptr) {
    while (&before(graph, reach, *retaining_path.back()) != retaining_path.back()) {
      retaining_path.push_back(&before(graph, reach, *retaining_path.back()));
    }
  }
  std::ranges::reverse(retaining_path);

  inspect::Explanation answer{
      graph.standing_of(object), graph.standing_of(*retaining_path.front()), {}, {}};
  if (answer.root.hold == Hold::none && answer.root.frozen) answer.root.hold = Hold::frozen;
  if (retaining_path.size() == 1) answer.subject = answer.root;

  const Object* owner = retaining_path.front();
  std::string field;
  for (std::size_t step = 1; step != retaining_path.size(); ++step) {
    extend_by(field, graph, reach, *retaining_path[step - 1], *retaining_path[step]);
    if (is_inside(role_of(*retaining_path[step])) && retaining_path[step] != &object) continue;
    answer.path.push_back(
        {mention(*owner), mention(*retaining_path[step]), std::exchange(field, {})});
    owner = retaining_path[step];
  }
  if (answer.root.hold == Hold::outside) {
    answer.suspects = guess_missing_edges(graph);
    std::erase_if(answer.suspects, [&](const inspect::MissingEdge& edge) {
      return edge.target_type != mention_type(*retaining_path.front()).type;
    });
  }
  return answer;
}

}  // namespace detail

std::string inspect::to_string(const Explanation& explanation) {
  const auto& [subject, root, path, suspects] = explanation;
  std::string text = detail::label(subject.object) + ' ' + detail::hold_text(subject);
  if (subject.hold != Hold::immortal) {
    text += std::format(" (count {}{})", subject.count, subject.frozen ? ", frozen" : "");
  }
  if (!path.empty()) {
    text +=
        std::format(". The shortest path to it:\n  {}, which {}\n{}", detail::label(root.object),
                    detail::hold_text(root), detail::path_text(path));
  } else if (subject.hold == Hold::none) {
    text += ". It is garbage: nothing that is held reaches it.\n";
  } else {
    text += ". Nothing else that is held reaches it.\n";
  }
  return text + detail::describe(suspects);
}

}  // namespace cyclegc
