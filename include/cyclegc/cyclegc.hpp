#pragma once

// Reference counting with cycle collection. This header has all that a host needs; the author of
// a collection policy also includes policy.hpp.

#include "cyclegc/codecs.hpp"
#include "cyclegc/config.hpp"
#include "cyclegc/default_heap.hpp"
#include "cyclegc/external_allocator.hpp"
#include "cyclegc/function.hpp"
#include "cyclegc/heap.hpp"
#include "cyclegc/inspect.hpp"
#include "cyclegc/map.hpp"
#include "cyclegc/object.hpp"
#include "cyclegc/phase.hpp"
#include "cyclegc/ref.hpp"
#include "cyclegc/remote_ref.hpp"
#include "cyclegc/retention.hpp"
#include "cyclegc/roots.hpp"
#include "cyclegc/stats.hpp"
#include "cyclegc/tagged.hpp"
#include "cyclegc/trailing.hpp"
#include "cyclegc/vector.hpp"
#include "cyclegc/version.h"
#include "cyclegc/visitor.hpp"
#include "cyclegc/weak.hpp"
#include "cyclegc/weak_map.hpp"
