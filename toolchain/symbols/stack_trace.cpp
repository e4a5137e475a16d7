#include "toolchain/symbols/stack_trace.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include "clang-driver/symbol_file.h"
#include "frontend/emit/source_names.h"
#include "toolchain/symbols/program_files.h"

namespace dz::tool {
namespace {

struct Address {
  llvm::StringRef module;
  uint64_t offset = 0;
};

// A bare number is an address in the program.
std::optional<Address> parse_frame(llvm::StringRef text) {
  const auto [module, number] = text.starts_with("0x") ? std::pair(llvm::StringRef("program"), text) : text.rsplit('+');
  Address address{module};
  if (!number.starts_with("0x") || number.getAsInteger(0, address.offset)) return std::nullopt;
  return address;
}

bool is_of_runtime(llvm::StringRef function) { return function.starts_with("dz::") || function.contains(" dz::"); }

// The ways in to a closure that Clang and GCC make, and the last steps of `panic!` and `assert`.
bool is_plumbing(llvm::StringRef function) {
  return function.ends_with("::__invoke") || function.ends_with("::_FUN") ||
         llvm::is_contained({"std::Formatter::abort", "std::fail_assertion", "std::assert"}, function);
}

struct Line {
  std::string text;
  bool is_dazzle = false;
};

// A recursion that overflowed the stack is one line many times.
std::string without_repeats(llvm::ArrayRef<Line> lines) {
  std::string text;
  while (!lines.empty()) {
    const size_t count = lines.take_while([&](const Line& line) { return line.text == lines.front().text; }).size();
    text += "  " + lines.front().text + (count > 1 ? llvm::formatv(" ({0} times)\n", count).str() : "\n");
    lines = lines.drop_front(count);
  }
  return text;
}

}  // namespace

bool is_frame(llvm::StringRef text) { return parse_frame(text).has_value(); }

llvm::Expected<TraceReader> TraceReader::open(const std::string& program) {
  llvm::Expected<driver::SymbolFile> own = driver::inspect_symbols(program);
  if (!own) return llvm::createStringError("cannot read the program `" + program + "`: " + toString(own.takeError()));
  if (own->has_lines) return TraceReader(program, own->build_id);

  const std::string beside = program + symbols_suffix.str();
  llvm::Expected<driver::SymbolFile> symbols = driver::inspect_symbols(beside);
  if (!symbols) {
    return llvm::createStringError("`" + program + "` has no symbols of its own, and `" + beside +
                                   "` cannot be read: " + toString(symbols.takeError()));
  }
  if (symbols->build_id != own->build_id)
    return llvm::createStringError("`" + beside + "` is from another build than `" + program + "`");
  return TraceReader(beside, own->build_id);
}

std::string TraceReader::describe(llvm::ArrayRef<llvm::StringRef> frames) {
  std::vector<Line> lines;
  for (const llvm::StringRef text : frames) {
    const Address address = parse_frame(text).value_or(Address{});
    // Code that was loaded from memory is named by a descriptor of the process that holds it.
    const bool is_program = address.module == "program";
    const std::vector<driver::Frame> found =
        is_program || address.module.starts_with("/proc/")
            ? symboliser_->frames_at(is_program ? symbols_ : address.module, address.offset)
            : std::vector<driver::Frame>();
    if (found.empty()) lines.push_back({text.str()});
    for (const driver::Frame& frame : found) {
      const bool is_dazzle = frame.file.ends_with(".dz");
      const std::string name = is_dazzle ? emit::source_function_name(frame.function) : frame.function;
      if (is_dazzle ? is_plumbing(name) : is_of_runtime(name)) continue;

      lines.push_back(
          {frame.line == 0 ? name : llvm::formatv("{0} at {1}:{2}", name, frame.file, frame.line).str(), is_dazzle});
    }
  }
  const auto last = llvm::find_if(llvm::reverse(lines), std::mem_fn(&Line::is_dazzle));
  if (last != lines.rend()) lines.erase(last.base(), lines.end());
  return without_repeats(lines);
}

llvm::Expected<std::string> TraceReader::rewrite(llvm::StringRef report) {
  std::string text;
  std::vector<llvm::StringRef> frames;
  while (!report.empty()) {
    const llvm::StringRef line = report.take_front(report.split('\n').first.size() + 1);
    report = report.drop_front(line.size());
    llvm::StringRef words = line.trim();
    if (!words.starts_with("0x") && is_frame(words)) {
      frames.push_back(words);
      continue;
    }
    const bool ends_trace = !frames.empty() && words.consume_front("build ");
    if (ends_trace && words != build_id_) {
      return llvm::createStringError("the trace is from the build " + words + ", and `" + symbols_ +
                                     "` is from the build " + build_id_);
    }
    text += describe(std::exchange(frames, {}));
    if (!ends_trace) text += line;
  }
  return text + describe(frames);
}

}  // namespace dz::tool
