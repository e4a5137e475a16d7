// libFuzzer's hooks. One program holds every target, and `--target=NAME` chooses.
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/targets.h"

namespace {

using namespace dz::fuzz;

const Target* chosen = nullptr;

llvm::StringRef text_of(const uint8_t* data, size_t size) { return llvm::toStringRef(llvm::ArrayRef(data, size)); }

bool stays_with_bytes(Random& random) {
  return chosen->input == Input::bytes || (chosen->input == Input::tokens && random.one_in(3));
}

std::string mutant_of(llvm::StringRef text, llvm::StringRef donor, Random& random) {
  const bool must_parse = chosen->input == Input::program || random.one_in(2);
  return (must_parse ? edit_that_parses : any_edit)(text, donor, random).applied_to(text);
}

size_t deliver(llvm::StringRef text, uint8_t* data, size_t room) {
  return std::ranges::copy(text.take_front(room), data).out - data;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter,bugprone-reserved-identifier)
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

// An abort, or a trap of the undefined-behaviour sanitizer, gets a stack trace too. LLVM's own libraries are not
// instrumented, so they would trip over the poison of its allocators; and `dz` sets up its own signal stacks.
const char* __asan_default_options() {
  return "handle_abort=1:handle_sigill=1:malloc_context_size=4:quarantine_size_mb=64:allow_user_poisoning=0:"
         "use_sigaltstack=0";
}

int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (llvm::StringRef argument : llvm::ArrayRef(*arguments, *count)) {
    if (!argument.consume_front("--target=")) continue;
    for (const Target& target : targets()) {
      if (target.name == argument) chosen = &target;
    }
  }
  if (chosen != nullptr) return 0;
  llvm::errs() << "error: give `--target=NAME`, with one of: "
               << llvm::join(llvm::map_range(targets(), [](const Target& each) { return each.name; }), ", ") << "\n";
  std::exit(1);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->run(text_of(data, size));
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  Random random(seed);
  if (stays_with_bytes(random)) return LLVMFuzzerMutate(data, size, room);
  return deliver(mutant_of(text_of(data, size), text_of(data, size), random), data, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second, size_t second_size,
                                 uint8_t* data, size_t room, unsigned seed) {
  Random random(seed);
  const llvm::StringRef text = text_of(first, first_size);
  const llvm::StringRef donor = text_of(second, second_size);
  if (!stays_with_bytes(random)) return deliver(mutant_of(text, donor, random), data, room);
  const size_t at = random.below(text.size() + 1);
  const llvm::StringRef part = donor.substr(random.below(donor.size() + 1)).take_front(random.below(donor.size() + 1));
  return deliver(Edit{at, at, part.str()}.applied_to(text), data, room);
}
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter,bugprone-reserved-identifier)
