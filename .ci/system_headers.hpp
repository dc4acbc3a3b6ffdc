// Precompiled for clang-tidy, which otherwise spends most of its time parsing these.

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <random>
#include <ranges>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <variant>

#ifdef LINT_TESTS
#include <gmock/gmock.h>
#endif

#ifdef LINT_BENCH
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
#endif
