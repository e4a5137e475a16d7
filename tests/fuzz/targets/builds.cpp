// The targets that build a program: the checker with all that follows it, and the records between two builds.
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/program.h"
#include "tests/fuzz/targets.h"

namespace dz::fuzz {
namespace {

// Deals out the runs of items that blank lines divide.
std::vector<std::string> dealt_to_files(llvm::StringRef text) {
  std::vector<std::string> files(3);
  size_t turn = 0;
  for (const llvm::StringRef paragraph : llvm::split(text, "\n\n")) {
    if (!paragraph.starts_with(' ') && parses(files[turn])) turn = (turn + 1) % files.size();
    files[turn] += paragraph.str() + "\n\n";
  }
  return files;
}

void damage(Records& records, Random& random) {
  const auto any = [&] { return std::next(records.begin(), static_cast<ptrdiff_t>(random.below(records.size()))); };
  const auto record = any();
  std::string& bytes = record->second;
  const size_t at = random.below(bytes.size() + 1);
  switch (random.below(4)) {
    case 0: bytes.resize(at); break;
    case 1: bytes.replace(at, 1, 1, static_cast<char>(random.below(256))); break;
    case 2: bytes = any()->second; break;
    default: records.erase(record);
  }
}

}  // namespace

void fuzz_checker(llvm::StringRef bytes) {
  if (!parses(bytes)) return;
  Records none;
  build({bytes.str()}, /*optimized=*/bytes.size() % 2 == 0, none);
}

// Records are checksummed, so made-up ones get nowhere. The input is a program instead, which chooses by its hash how
// it is edited and how its records are damaged.
void fuzz_records(llvm::StringRef bytes) {
  constexpr int edits = 4;
  if (!parses(bytes)) return;
  Random random(hash_of(bytes));
  const bool optimized = random.one_in(2);
  std::vector<std::string> accepted = dealt_to_files(bytes);
  Records records;
  if (build(accepted, optimized, records).has_errors) return;
  for (int i = 0; i < edits; ++i) {
    std::vector<std::string> files = accepted;
    std::string& file = files[random.below(files.size())];
    file = edit_that_parses(file, file, random).applied_to(file);
    if (random.one_in(4) && !records.empty()) damage(records, random);

    Records none;
    const Outcome clean = build(files, optimized, none);
    const Outcome rebuilt = build(files, optimized, records);
    const std::string edited = ", after a file became\n" + file;
    require(rebuilt.has_errors == clean.has_errors, "a rebuild has the verdict of a clean build" + edited);
    if (clean.has_errors) continue;
    require_same(rebuilt.report, clean.report, "a rebuild has the warnings of a clean build" + edited);
    require_same(rebuilt.cpp, clean.cpp, "a rebuild has the C++ of a clean build" + edited);
    accepted = std::move(files);
  }
}

}  // namespace dz::fuzz
