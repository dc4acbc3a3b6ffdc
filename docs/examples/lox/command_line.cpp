#include "command_line.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <system_error>

#include "interpreter.hpp"

namespace lox {
namespace {

constexpr std::string_view usage = R"(usage: lox [OPTION...] [SCRIPT]

Runs a Lox script, or else reads lines from a prompt.
  --gc OPTIONS        configure the heap, as in "collector=generational,memory_limit=64MiB";
                      the variable CYCLEGC_OPTIONS takes the same text, and --gc overrides it
  --gc log=on         print a line for each pause
  --gc timeline=FILE  record the pauses, for Perfetto
  --gc verify=on      check the heap around each pause
  --gc stress=on      collect at every chance

At the end, even after an error:
  --gc-stats[=json]   print the collector's counters to standard error
  --gc-census         collect, and print the objects by class to standard error
  --gc-snapshot FILE  write the heap, for Chrome's DevTools

A script can print gcCensus(), gcGrowth(), gcWhyAlive(gcFind(Class)), gcReferrers(value),
gcReferents(value), gcDraw(value), gcDrawCycles(), gcVerify(), gcStats() and gcStatsJson(),
and call gcCollect(), gcDisable(), gcEnable(), gcSnapshot(path) and gcLeak(value).
)";

enum class StatsFormat : unsigned char { none, text, json };

struct Options {
  std::optional<std::string> script;
  cyclegc::Config config = cyclegc::Config{}.resolved();
  StatsFormat stats = StatsFormat::none;
  bool census = false;
  std::optional<std::string> snapshot;
  bool help = false;
};

// Throws `std::invalid_argument`, of which `cyclegc::ConfigError` is one.
Options parse_options(std::span<const std::string_view> arguments) {
  Options options;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const std::string_view name = word->substr(0, word->find('='));
    const auto value = [&] {
      if (name != *word) return word->substr(name.size() + 1);
      if (++word == arguments.end())
        throw std::invalid_argument{std::string{name} + " needs a value"};
      return *word;
    };
    if (name == "--gc") {
      options.config = options.config.with(value());
    } else if (name == "--gc-snapshot") {
      options.snapshot = value();
    } else if (*word == "--gc-stats" || *word == "--gc-stats=text") {
      options.stats = StatsFormat::text;
    } else if (*word == "--gc-stats=json") {
      options.stats = StatsFormat::json;
    } else if (*word == "--gc-census") {
      options.census = true;
    } else if (*word == "--help" || *word == "-h") {
      options.help = true;
    } else if (word->starts_with('-') || options.script) {
      throw std::invalid_argument{"unexpected argument '" + std::string{*word} + "'; try --help"};
    } else {
      options.script = *word;
    }
  }
  options.config.environment = false;  // It has been applied, beneath --gc.
  return options;
}

std::string read_script(const std::string& path) {
  std::ifstream file{path, std::ios::binary};
  if (!file || std::filesystem::is_directory(path)) {
    throw std::system_error{file ? EISDIR : errno, std::generic_category(),
                            "cannot read '" + path + "'"};
  }
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

Status run_source(Interpreter& interpreter, std::string_view source, const Streams& streams) {
  try {
    interpreter.run(source);
    return Status::success;
  } catch (const CompileError& error) {
    streams.errors << error.what() << '\n';
    return Status::compile_error;
  } catch (const RuntimeError& error) {
    streams.errors << error.what() << '\n';
    return Status::runtime_error;
  }
}

Status run_prompt(Interpreter& interpreter, const Streams& streams) {
  for (std::string line; streams.output << "> " << std::flush, std::getline(streams.input, line);) {
    run_source(interpreter, line, streams);
  }
  streams.output << '\n';
  return Status::success;
}

void report_on(cyclegc::Heap& heap, const Options& options, std::ostream& out) {
  if (options.stats == StatsFormat::text) out << to_string(heap.stats());
  if (options.stats == StatsFormat::json) out << to_json(heap.stats()) << '\n';
  if (options.census) {
    heap.collect();
    out << to_string(cyclegc::inspect::census(heap));
  }
  if (options.snapshot) heap.write_snapshot(*options.snapshot);
}

// `report_error` receives the heap's error messages, up to and including its destruction.
Status run_interpreter(const Options& options, const Streams& streams, const auto& report_error) {
  Interpreter interpreter{options.config, streams.output};
  cyclegc::Heap& heap = interpreter.heap();
  heap.on_error(report_error);
  heap.on_held_at_exit([&heap, report_error](auto /*types*/) {
    report_error(cyclegc::inspect::leak_report(heap) + to_string(cyclegc::inspect::census(heap)));
  });
  const Status status = options.script
                            ? run_source(interpreter, read_script(*options.script), streams)
                            : run_prompt(interpreter, streams);
  report_on(heap, options, streams.errors);
  return status;
}

Status run(const Options& options, const Streams& streams) {
  if (options.help) {
    streams.output << usage;
    return Status::success;
  }
  bool faulty = false;
  const Status status = run_interpreter(options, streams, [&](std::string_view message) {
    streams.errors << "lox: " << message << (message.ends_with('\n') ? "" : "\n");
    faulty = true;
  });
  if (!streams.output.flush()) {
    throw std::system_error{std::make_error_code(std::errc::io_error), "cannot write the output"};
  }
  return faulty && status == Status::success ? Status::runtime_error : status;
}

}  // namespace

Status run_command_line(std::span<const std::string_view> arguments, Streams streams) {
  try {
    return run(parse_options(arguments), streams);
  } catch (const std::invalid_argument& error) {
    streams.errors << "lox: " << error.what() << '\n';
    return Status::usage;
  } catch (const std::system_error& error) {
    streams.errors << "lox: " << error.what() << '\n';
    return Status::io_error;
  } catch (const std::bad_alloc&) {
    streams.errors << out_of_memory << '\n';
    return Status::runtime_error;
  }
}

}  // namespace lox
