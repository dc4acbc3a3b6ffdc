#pragma once

#include <bit>
#include <cstddef>
#include <utility>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// A store of records whose fields hold texts of 8 bytes to 64 KiB. Random records are replaced,
/// appended to and read. Nothing is cyclic.
template <class M>
class Strings {
 public:
  explicit Strings(Stage<M>& stage) : stage_{stage}, records_(stage.scaled(50'000)) {}

  void run() {
    for (auto& record : records_) record = make_record();
    for (std::size_t i = stage_.scaled(300'000); i > 0; --i) {
      auto& record = records_[stage_.below(records_.size())];
      const std::size_t action = stage_.below(4);
      if (action < 2) {
        record = make_record();
        continue;
      }
      Field& field = *record->fields[stage_.below(record->fields.size())];
      if (action == 2) {
        field.value = stage_.make_text(M::view(field.value), stage_.letters(any_length()));
      } else {
        stage_.add_text(stage_.make_text(M::view(field.name), M::view(field.value)));
      }
    }
  }

  void digest() {
    for (const auto& record : records_) {
      for (const auto& field : record->fields) stage_.add_text(field->value);
    }
  }

 private:
  struct Field : M::Object {
    typename M::Text name{}, value{};
  };

  struct Record : M::Object {
    Vector<M, Ptr<M, Field>> fields;
  };

  /// Twice the length is half as likely, so each length gets a like share of the bytes.
  std::size_t any_length() {
    constexpr std::size_t rarest = Stage<M>::most_letters / 16;
    const std::size_t least = std::size_t{8} << std::countr_zero(stage_.below(rarest) | rarest);
    return least + stage_.below(least);
  }

  Ptr<M, Record> make_record() {
    auto record = stage_.template make<Record>();
    for (std::size_t i = 1 + stage_.below(16); i > 0; --i) {
      auto field = stage_.template make<Field>();
      field->name = stage_.make_text(stage_.letters(4 + stage_.below(12)));
      field->value = stage_.make_text(stage_.letters(any_length()));
      record->fields.push_back(std::move(field));
    }
    return record;
  }

  Stage<M>& stage_;
  Roots<M, Ptr<M, Record>> records_;
};

}  // namespace bench::shapes
