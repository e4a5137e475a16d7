#include "toolchain/build/link_flags.h"

#include <llvm/Support/Path.h>

namespace dz::tool {
namespace {

using Words = std::vector<std::string>;

Words lto_options(Format format, const LinkStep& step) {
  Words words = {"--thinlto-jobs=" + std::to_string(step.jobs),
                 "--thinlto-cache-policy=prune_after=24h:cache_size_bytes=1g"};
  if (format == Format::mach_o) {
    llvm::append_values(words, "-cache_path_lto", step.lto_cache);
  } else {
    words.push_back("--thinlto-cache-dir=" + step.lto_cache);
  }
  return words;
}

Words elf_options(const CompilerSettings& settings, const LinkStep& step) {
  if (settings.uses_lto()) return {"--as-needed", "--gc-sections", "--build-id"};
  // Merging strings and a strong hash cost a debug link more than they give. So do threads, in a small one.
  constexpr size_t objects_per_thread = 64;
  const size_t threads = std::clamp<size_t>(step.inputs.size() / objects_per_thread, 1, step.jobs);
  return {"--as-needed", "--gc-sections", "-O0", "--build-id=fast", "--threads=" + std::to_string(threads)};
}

// A debugger looks for the `.pdb` beside the program. A shipped one has none, since its identity depends on paths.
Words pe_options(const CompilerSettings& settings) {
  if (settings.mode == Mode::shipping) return {"--gc-sections", "--strip-all"};
  return {"--gc-sections", "--pdb=", "--Xlink=-pdbaltpath:%_PDB%"};
}

Words linker_options(Format format, const CompilerSettings& settings, const LinkStep& step) {
  switch (format) {
    case Format::elf: return elf_options(settings, step);
    case Format::pe: return pe_options(settings);
    case Format::mach_o: return {"-dead_strip"};
    case Format::wasm: return settings.mode == Mode::shipping ? Words{"--strip-debug"} : Words{};
  }
  llvm_unreachable("every format is handled");
}

Words for_linker(llvm::ArrayRef<std::string> options) {
  Words words;
  for (const std::string& option : options) llvm::append_values(words, "-Xlinker", option);
  return words;
}

}  // namespace

std::vector<std::string> lld_flags(const Target& target, const CompilerSettings& settings, const LinkStep& step) {
  Words options = linker_options(target.format, settings, step);
  if (settings.uses_lto()) llvm::append_range(options, lto_options(target.format, step));
  // It turns conditional moves in loops back into branches, which mostly cannot be predicted.
  if (settings.uses_lto() && target.is_x86()) llvm::append_values(options, "-mllvm", "-x86-cmov-converter=false");
  return for_linker(options);
}

std::vector<std::string> product_flags(const Target& target, const CompilerSettings& settings, llvm::StringRef output) {
  if (settings.output == OutputKind::executable) {
    return target.format == Format::pe && !settings.has_console ? for_linker({"--subsystem", "windows"}) : Words{};
  }
  Words words;
  if (target.format == Format::pe)
    words = for_linker({"--export-all-symbols", ("--out-implib=" + output + ".a").str()});
  if (target.format == Format::mach_o)
    words = for_linker({"-install_name", ("@rpath/" + llvm::sys::path::filename(output)).str()});
  words.emplace_back("-shared");
  return words;
}

}  // namespace dz::tool
