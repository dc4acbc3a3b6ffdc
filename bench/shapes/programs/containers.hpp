#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// A store of configuration documents, in standard containers and strings only. Each document is a
/// tree with parent pointers, whose elements inherit attributes from their ancestors.
template <class M>
class Containers {
 public:
  explicit Containers(Stage<M>& stage) : stage_{stage}, document_count_{stage.scaled(1'500)} {}

  void run() {
    auto& documents = store_->documents;
    for (std::size_t i = 0; i < document_count_; ++i) documents[format_key(i)] = make_document();
    for (std::size_t i = stage_.scaled(100'000); i > 0; --i) {
      Link& root = documents.at(format_key(stage_.below(document_count_)));
      const std::size_t action = stage_.below(10);
      if (action == 0) {
        root = make_document();
      } else if (action < 3) {
        replace_subtree(select_descendant(*root));
      } else if (action < 5) {
        set_attribute(*select_descendant(*root));
      } else {
        resolve_attribute(select_descendant(*root));
      }
    }
  }

  void digest() {
    for (std::size_t i = 0; i < document_count_; ++i) {
      add_tree(*store_->documents.at(format_key(i)));
    }
  }

 private:
  template <class T>
  using Allocator = typename M::template Allocator<T>;
  using String = std::basic_string<char, std::char_traits<char>, Allocator<char>>;

  struct Element;
  using Link = Ptr<M, Element>;

  struct Element : M::Object {
    typename M::template BackPtr<Element> parent{};
    std::vector<Link, Allocator<Link>> children;
    std::map<String, String, std::less<>, Allocator<std::pair<const String, String>>> attributes;
    String name, text;
  };

  struct Store : M::Object {
    std::unordered_map<String, Link, std::hash<String>, std::equal_to<>,
                       Allocator<std::pair<const String, Link>>>
        documents;
  };

  static constexpr std::size_t attribute_name_length = 6;

  static String format_key(std::size_t index) {
    String key{"/services/configuration/"};
    key += std::to_string(index);
    return key;
  }

  void set_attribute(Element& element) {
    stage_.step();
    String& value = element.attributes[String{stage_.letters(attribute_name_length)}];
    value = stage_.letters(1 + stage_.below(40));
  }

  Link make_tree(std::size_t element_count) {
    Link element = stage_.template make<Element>();
    element->name = stage_.letters(3 + stage_.below(16));
    element->text = stage_.letters(stage_.below(64));
    for (std::size_t i = stage_.below(4); i > 0; --i) set_attribute(*element);
    for (std::size_t remaining = element_count - 1; remaining > 0;) {
      const std::size_t size = 1 + stage_.below(std::min(remaining, element_count / 2));
      element->children.push_back(make_tree(size));
      element->children.back()->parent = element;
      remaining -= size;
    }
    return element;
  }

  Link make_document() { return make_tree(20 + stage_.below(120)); }

  Link& select_descendant(Element& element) {
    stage_.step();
    Link& child = element.children[stage_.below(element.children.size())];
    return child->children.empty() || stage_.below(4) == 0 ? child : select_descendant(*child);
  }

  void replace_subtree(Link& subtree) {
    Link replacement = make_tree(1 + stage_.below(8));
    replacement->parent = subtree->parent;
    subtree = std::move(replacement);
  }

  /// Finds the nearest definition of a random attribute, and builds the path to `element` from it.
  void resolve_attribute(Link element) {
    const auto name = stage_.letters(attribute_name_length);
    String path;
    for (; element; element = M::lock_pointer(element->parent)) {
      stage_.step();
      path.insert(0, '/' + element->name);
      if (const auto found = element->attributes.find(name); found != element->attributes.end()) {
        stage_.add(found->second.size());
        break;
      }
    }
    stage_.add(path.size());
  }

  void add_tree(const Element& element) {
    std::size_t length = element.name.size() + element.text.size();
    for (const auto& [name, value] : element.attributes) length += name.size() + value.size();
    stage_.add(length);
    for (const Link& child : element.children) add_tree(*child);
  }

  Stage<M>& stage_;
  std::size_t document_count_;
  Ptr<M, Store> store_ = stage_.template make<Store>();
};

}  // namespace bench::shapes
