#include "clang-driver/symboliser.h"

#include <llvm/DebugInfo/Symbolize/DIPrinter.h>
#include <llvm/DebugInfo/Symbolize/Symbolize.h>

namespace dz::driver {
namespace {

// A sanitizer waits for its answer, so what cannot be found is answered too: as `??`.
template <class Info>
Info or_unknown(llvm::Expected<Info> found) {
  return llvm::expectedToOptional(std::move(found)).value_or(Info());
}

}  // namespace

Symboliser::Symboliser() : llvm_(std::make_unique<llvm::symbolize::LLVMSymbolizer>()) {}
Symboliser::~Symboliser() = default;

std::vector<Frame> Symboliser::frames_at(llvm::StringRef program, uint64_t offset) {
  const llvm::DIInliningInfo found = or_unknown(llvm_->symbolizeInlinedCode(program, {.Address = offset}));
  std::vector<Frame> frames;
  for (uint32_t i = 0; i < found.getNumberOfFrames(); ++i) {
    const llvm::DILineInfo& frame = found.getFrame(i);
    if (frame.FunctionName != llvm::DILineInfo::BadString)
      frames.push_back({frame.FunctionName, frame.FileName, frame.Line});
  }
  return frames;
}

// A request is `CODE "<file>" 0x<offset>`, or the same with `DATA`.
void Symboliser::serve(llvm::function_ref<bool(std::string&)> read_line, llvm::raw_ostream& answers) {
  llvm::symbolize::PrinterConfig config{};
  config.PrintFunctions = true;
  llvm::symbolize::LLVMPrinter printer(answers, [](const llvm::ErrorInfoBase&, llvm::StringRef) {}, config);
  for (std::string line; read_line(line); answers.flush()) {
    const auto [kind, place] = llvm::StringRef(line).split(" \"");
    const auto [file, offset] = place.rsplit("\" ");
    llvm::object::SectionedAddress address;
    std::ignore = offset.getAsInteger(0, address.Address);
    const llvm::symbolize::Request request{file, address.Address, ""};
    if (kind == "DATA") {
      printer.print(request, or_unknown(llvm_->symbolizeData(file, address)));
    } else {
      printer.print(request, or_unknown(llvm_->symbolizeInlinedCode(file, address)));
    }
  }
}

}  // namespace dz::driver
