#pragma once

// The version of these headers, for C and C++. The build reads it from here. Before 1.0, each minor
// version has its own ABI.

#define CYCLEGC_VERSION_MAJOR 0
#define CYCLEGC_VERSION_MINOR 4
#define CYCLEGC_VERSION_PATCH 0

/// The version as one number that grows: 1.2.3 is 10203.
#define CYCLEGC_VERSION \
  (CYCLEGC_VERSION_MAJOR * 10000 + CYCLEGC_VERSION_MINOR * 100 + CYCLEGC_VERSION_PATCH)
