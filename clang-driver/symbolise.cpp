// Addresses in, functions and source lines out.
#include <llvm/DebugInfo/Symbolize/DIPrinter.h>
#include <llvm/DebugInfo/Symbolize/Symbolize.h>

#include "clang-driver/driver.h"

namespace dz::driver {
namespace {

// The sanitizer waits for an answer, so what cannot be found is answered too: as `??`.
template <class Info>
Info or_unknown(llvm::Expected<Info> found) {
  return llvm::expectedToOptional(std::move(found)).value_or(Info());
}

}  // namespace

// A request is `CODE "<file>" 0x<offset>`, or the same with `DATA`.
void symbolise(llvm::function_ref<bool(std::string&)> read_line, llvm::raw_ostream& answers) {
  llvm::symbolize::LLVMSymbolizer symbolizer;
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
      printer.print(request, or_unknown(symbolizer.symbolizeData(file, address)));
    } else {
      printer.print(request, or_unknown(symbolizer.symbolizeInlinedCode(file, address)));
    }
  }
}

}  // namespace dz::driver
