// The code of docs/debugging.md.

#include <cassert>
#include <cyclegc/cyclegc.hpp>
#include <filesystem>
#include <iostream>
#include <random>

using cyclegc::Heap;
using cyclegc::Ref;
namespace inspect = cyclegc::inspect;

struct Document;

struct Page : cyclegc::Object {
  Ref<Document> document;
};

struct Document : cyclegc::Object {
  cyclegc::Vector<Ref<Page>> pages;
};

struct Editor : cyclegc::Object {
  std::vector<Ref<Page>> history;
};

Ref<Document> open_document(Heap& heap) {
  Ref<Document> document = heap.make<Document>();
  for (int page = 0; page != 2; ++page) {
    document->pages.push_back(heap.make<Page>());
    document->pages.back()->document = document;
  }
  return document;
}

void edit(Heap& heap, Editor& editor) { editor.history.push_back(open_document(heap)->pages[1]); }

void find_growth(Heap& heap, const Ref<Editor>& editor) {
  heap.collect();
  const inspect::Census before = inspect::census(heap);
  for (int round = 0; round != 100; ++round) edit(heap, *editor);
  heap.collect();
  const inspect::Census growth = inspect::census(heap) - before;
  std::cout << to_string(growth);
  assert(growth["Document"].objects == 100);
}

void ask_why(Heap& heap) {
  Ref<cyclegc::Object> suspect;
  inspect::walk(heap, [&](cyclegc::Object& object) {
    if (type_name(object) == "Document") suspect = Ref{&object};
  });
  std::cout << to_string(inspect::why_alive(*suspect));
  assert(inspect::why_alive(*suspect).root.object.type == "Editor");
}

void draw(Heap& heap) {
  heap.disable();
  for (int round = 0; round != 100; ++round) open_document(heap);
  const std::string dot = inspect::draw_cycles(heap);
  heap.enable();
  std::cout << dot;
  assert(heap.collect() == 300);
}

void take_snapshot(Heap& heap) {
  const std::string name = std::to_string(std::random_device{}()) + ".heapsnapshot";
  const std::string path = (std::filesystem::temp_directory_path() / name).string();
  heap.write_snapshot(path);
  assert(std::filesystem::remove(path));
}

struct Split : cyclegc::Object {
  Ref<Page> left;
  Ref<Page> right;
  void trace(auto& visit) {
    visit.named("left", left);
    visit.named("right", left);  // Wrong.
  }
};

void find_wrong_trace(Heap& heap) {
  const Ref<Split> split = heap.make<Split>();
  split->left = heap.make<Page>();
  for (const inspect::Fault& fault : inspect::verify(heap)) std::cout << fault.message << '\n';
  assert(inspect::verify(heap).at(0).field == "right");
  split->left = nullptr;
}

struct Button : cyclegc::Object {
  Ref<cyclegc::Object> label;
  Ref<cyclegc::Object> listener;
  void trace(auto& visit) { visit(label); }  // Leaves out `listener`.
};

struct Listener : cyclegc::Object {
  Ref<Button> button;
};

void leak() {
  Button* leaked = nullptr;
  {
    Heap heap;
    const Ref<Listener> listener = heap.make<Listener>();
    listener->button = heap.make<Button>();
    listener->button->listener = listener;
    leaked = listener->button.get();
    assert(inspect::missing_edges(heap).at(0).type == "Button");
  }
  leaked->listener = nullptr;
}

int main() {
  Heap heap;
  const Ref<Editor> editor = heap.make<Editor>();
  find_growth(heap, editor);
  ask_why(heap);
  draw(heap);
  take_snapshot(heap);
  find_wrong_trace(heap);
  leak();
}
