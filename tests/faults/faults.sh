# shellcheck shell=bash
# The faults that tests/faults/run plants. Each is a slip that a change to the library could make.

inline=include/cyclegc
collect=src/collect
object=src/object

caught_by model/model check 5000000

# The barrier.
fault move-makes-no-note $inline/ref.hpp '@note_move(*object);@ return object;'
fault drop-makes-no-note $object/release_queue.cpp '@store_of(object).note(const_cast<Object&>(object), /*is_drop=*/true);@'
fault note-makes-no-root $object/trial_set.cpp '@shade(object);@ return true; } bool'
fault enrolment-misses-queued-notes $object/candidates.hpp '| @noted.remove(all)@ |' 0U
fault enrolment-misses-unqueued-notes $object/candidates.hpp '@cells.page->has_unqueued_notes = true;@'
fault gather-keeps-the-note $collect/sliced_trial_count.cpp '@header(object).bits &= ~Header::note_bits;@'
fault reused-cell-stays-white $object/trial_set.cpp '@get_white_word(*cells.page, cells.word) &= ~cells.cells;@'

# Tallies.
fault enrolment-keeps-the-tally $object/trial_set.cpp 'cells.word * 64, @64@,' 0
fault gather-keeps-the-tally $object/trial_set.hpp '@get_tally().byte = 0;@'
fault trial-keeps-the-tally $collect/atomic_trial.hpp 'enter(State::tried, @Header::scratch@)' 0U
fault carry-starts-stale $collect/tally.hpp '@header(object).has(Header::carried)@ ?' true
fault carry-is-ignored $collect/tally.hpp '@tally += carry_of(object);@'
fault side-carry-starts-stale $collect/tally.hpp '@carry_of(object) = SideTally::max_count;@'
fault entry-is-tallied-twice $collect/tally.hpp '@header(entry).bits |= Header::tally_one@' \
  'header(entry).bits += Header::tally_one'
fault entry-is-side-tallied-twice $collect/tally.hpp '@tally.byte |= 1@' '++tally.byte'
fault edge-to-another-heap-is-tallied $collect/tracer_base.cpp '&& @store_.owns(&target)@' true

# Marking and validation.
fault count-takes-a-marked-continuation $collect/sliced_trial_count.cpp 'if (@is_marking_early_@ ||' false
fault marking-skips-the-dying $collect/sliced_trial_mark.cpp 'page.move_to(object); return @true@;' \
  'header(object).is(State::plain)'
fault entry-is-marked-by-one-end $collect/sliced_trial_mark.cpp '{ if (@!TrialSet::is_white(other_end)@) edge' true
fault marking-skips-entries $collect/sliced_trial_mark.cpp '@edge(entry, false);@ } }; struct SlicedTrial::Separating'
fault worklist-forgets-its-ring $collect/worklist_tracer.hpp '@queue_.add(object);@'
fault window-skips-a-slot $collect/tracer_base.cpp 'window_first_ = @slots.next@; window_last_ = slots.next +=' 'slots.next + slots.stride'
fault validation-does-not-spread $collect/sliced_trial_mark.cpp '@validation_set->add(target);@'
fault deferred-root-is-not-marked $collect/sliced_trial_mark.cpp 'return @tally.get_flag() >= SideTally::Flag::deferred@;' false

# Atomic trials.
fault trial-makes-no-root $collect/atomic_trial.hpp '@store_of(object).trial_set.shade(object)@;' \
  'TrialCell{&object}.clear_white()'
fault trial-takes-the-dying $collect/atomic_trial.hpp '@Header::state_mask@' 0U
fault survivor-saves-nothing-set-aside $collect/partition.cpp '@*top++ = &target;@'
fault trial-skips-entries $collect/partition.cpp '@reach(entry);@'
fault capped-trial-keeps-its-frontier $collect/atomic_trial.cpp '@header(*set_[index]).enter(State::plain);@'

# The order of destruction.
fault teardown-keeps-weak-references $collect/reclaimer.cpp '@!store_.weak_cells.clear_some(*object)@' false
fault trial-proves-once $collect/atomic_trial.cpp '@prove();@ begin_teardown(Header::finalizable);'
fault survey-proves-once $collect/sliced_trial.cpp 'is_second_proof_ = true; enter(@Phase::enrol@);' Phase::doubt
fault finalizer-runs-twice $object/finalizers.cpp '@state.bits &= ~Header::finalizable;@ retain'
fault teardown-keeps-outside-references $collect/reclaimer.cpp '@release(target);@'
fault internal-edge-is-not-counted $collect/reclaimer.cpp '@--reference_count;@'
fault dead-key-keeps-its-entries $object/release_queue.cpp '@store_.ephemerons.erase_some(object)@' true
fault cascade-loses-its-backlog $object/release_queue.cpp '@size_@; ++index) { add_to_backlog' base

# Uncounted roots.
fault finalizer-leaves-pins-current $object/finalizers.cpp '@store_.pins.expire();@'
fault pin-found-again-is-dropped $object/pins.cpp '@lost.cells &= ~found_.cells_of(*lost.page, lost.word);@'

# These take random programs longer.
caught_by model/model check 40000000
fault vector-swap-makes-no-note $inline/detail/storage.hpp '@note_move(*mine);@'
fault vector-growth-makes-no-note $inline/detail/buffer.hpp '@old.note_if_surveyed(0, old.size);@'
fault worklist-drops-its-overflow $collect/worklist_tracer.hpp '@queue_->add(cell.get_batch());@'
fault standard-container-is-trusted $inline/visitor.hpp '@!owner_.contains(value)@;' false
fault c-type-is-trusted src/c_api/trace.cpp 'guess = @!type.notes_moves@' false
fault count-forgets-unbarriered-edges $collect/sliced_trial_count.cpp '@has_unbarriered_edges = true;@'
fault survivor-skips-large-ranges $collect/partition.cpp 'if (@rules.skips_large_ranges@)' true
fault lapsed-proof-is-kept $collect/collector.cpp \
  '@impl_.drop_proof();@ impl_.store.meter.allow(budget); impl_.sliced_trial.advance();'
fault lock-takes-the-dead $object/object.cpp 'return @!is_dead(object)@ &&' true
fault half-traced-object-dangles $object/object_store.cpp '@trial_set.half_traced = nullptr;@'


caught_by model/model exhaust 2 2/
fault tagged-move-makes-no-note $inline/tagged.hpp '@note_move(*Codec::decode(word));@'
fault weak-fetch-makes-no-root $object/object.cpp 'if (@store.trial_set.is_unproven(object)@ &&' false

caught_by model/model exhaust 3 2/resurrection
fault late-weak-reference-is-missed $object/object_store.hpp '@trial_set.gained_flags |= Header::attached;@'

caught_by collect_tests --gtest_filter=Hazard.*
fault backlog-makes-no-root $object/release_queue.cpp '@store_.trial_set.shade_if_unproven(object);@ store_.dying'
fault resumed-trace-tallies-again $collect/tracer.hpp '@!Phase::idempotent && repeating_@' false
fault mark-takes-a-counted-continuation $collect/sliced_trial_count.cpp '@continuation_.owner == nullptr@' true
fault doubt-ignores-new-roots $collect/sliced_trial_mark.cpp '@!mark_gray()@' false
fault callback-runs-during-marking $collect/collector_impl.cpp '@sliced_trial.phase() == SlicedTrial::Phase::mark@' false
fault closed-page-stays-gray $object/trial_set.cpp '@gray.forget(page);@'

caught_by collect_tests --gtest_filter=TrialSet.*
fault frozen-key-is-not-traced $collect/sliced_trial_count.cpp '@gray->add(&object);@'
fault constructed-object-stays-noted $object/candidates.hpp '@page_of(&object).has_unqueued_notes = true;@'
fault unaccounted-reference-is-freed $collect/reclaimer.cpp '@reference_count_ != 0@' false

caught_by types_tests --gtest_filter=*MovingVectors*
fault validation-ignores-moved-vectors $collect/region_validator.cpp 'return @difference == 0@;' true
fault validation-ignores-counts $collect/region_validator.cpp '|= @has_external_references(*object, TrialCell{object}.get_tally())@;' false

caught_by api_tests --gtest_filter=*Freez*
fault unfreezing-misses-keys $collect/freeze.cpp '@first_ephemeron(object) != nullptr@' false

caught_by roots/roots_tests --gtest_filter=*Pinned*
fault callback-leaves-pins-current $object/weak_cells.cpp '@store_.pins.expire();@'
