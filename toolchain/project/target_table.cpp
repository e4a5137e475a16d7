#include "toolchain/project/target_table.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Triple.h>

#include "toolchain/project/table_reader.h"
#include "toolchain/support/files.h"
#include "toolchain/support/placeholders.h"

namespace dz::tool {
namespace {

using Kind = TomlValue::Kind;

// It becomes the name of a folder.
bool is_target_name(llvm::StringRef name) {
  constexpr size_t most_bytes = 64;
  const auto is_allowed = [](char c) { return llvm::isAlnum(c) || llvm::StringRef("-_.").contains(c); };
  return !name.empty() && name.size() <= most_bytes && llvm::isAlnum(name.front()) && llvm::all_of(name, is_allowed);
}

class Reader {
 public:
  Reader(const TomlValue& entry, const std::string& folder, TargetTable& table, Diagnostics& diagnostics)
      : reader_(entry, diagnostics), folder_(folder), table_(table), diagnostics_(diagnostics) {}

  void read(bool is_built_in) {
    read_words("runner", table_.runner);
    if (!table_.runner.empty()) table_.runner.front() = program(table_.runner.front());
    if (!is_built_in) read_definition();
    reader_.report_unknown_keys();
  }

 private:
  void read_definition() {
    if (const auto base = reader_.string("base")) table_.base = base;
    if (const auto cxx = reader_.string("cxx")) table_.cxx = {program(cxx->text), cxx->span};
    if (const auto os = reader_.choice("os", os_names)) table_.os = os_names[*os];
    if (const auto triple = reader_.string("triple")) read_triple(*triple);
    if (const auto archiver = reader_.string("archiver")) table_.archiver = program(archiver->text);
    if (const auto suffix = reader_.string("suffix")) read_suffix(*suffix);
    if (const auto native = reader_.string("native")) table_.native = join_path(folder_, native->text);
    if (const TomlValue* bits = reader_.any("pointer_bits")) read_pointer_bits(*bits);
    if (const auto names = reader_.strings("capabilities")) read_capabilities(*names);
    read_words("flags", table_.flags);
    read_words("link_flags", table_.link_flags);
    read_words("include_dirs", table_.include_dirs);
    for (std::string& each : table_.include_dirs) each = join_path(folder_, each);
  }

  // A bare name is looked for in PATH, when it is needed.
  std::string program(llvm::StringRef name) const { return name.contains('/') ? join_path(folder_, name) : name.str(); }

  void read_words(llvm::StringRef key, std::vector<std::string>& words) {
    const std::optional<std::vector<Written>> written = reader_.strings(key);
    if (!written) return;
    words.clear();
    for (const Written& word : *written) words.push_back(word.text);
    words = filled_in(words, {{"{dir}", folder_}});
  }

  void read_triple(const Written& triple) {
    if (llvm::Triple(triple.text).getArch() != llvm::Triple::UnknownArch) {
      table_.triple = triple.text;
      return;
    }
    diagnostics_.error(Code::ManifestBadValue, triple.span, "`{0}` names no processor that Clang knows", triple.text)
        .help("write a triple such as \"armv7a-none-eabi\"");
  }

  void read_suffix(const Written& suffix) {
    if (!llvm::StringRef(suffix.text).contains('/')) {
      table_.suffix = suffix.text;
      return;
    }
    diagnostics_.error(Code::ManifestBadValue, suffix.span, "`suffix` is the end of a file's name, and has no `/`");
  }

  void read_pointer_bits(const TomlValue& bits) {
    if (bits.kind == Kind::integer && (bits.integer == 32 || bits.integer == 64)) {
      table_.pointer_bits = bits.integer;
      return;
    }
    diagnostics_.error(Code::ManifestBadValue, bits.span, "`pointer_bits` must be 32 or 64");
  }

  void read_capabilities(llvm::ArrayRef<Written> names) {
    Capabilities& all = table_.capabilities.emplace();
    for (const Written& name : names) {
      all |= capability_named(name.text);
      if (capability_named(name.text).any()) continue;
      diagnostics_.error(Code::ManifestBadValue, name.span, "there is no capability `{0}`", name.text)
          .note("the capabilities are " + llvm::join(capability_names, ", "));
    }
  }

  TableReader reader_;
  const std::string& folder_;
  TargetTable& table_;
  Diagnostics& diagnostics_;
};

// GCC's cross compilers have theirs in their names.
std::string triple_of(const TargetTable& table, llvm::StringRef cxx) {
  if (table.triple) return *table.triple;
  const llvm::StringRef name = llvm::sys::path::filename(cxx);
  const llvm::Triple prefix(name.take_front(name.rfind('-', name.rfind("++"))));
  if (prefix.getArch() != llvm::Triple::UnknownArch) return prefix.str();
  return table.pointer_bits == 32U ? "armv7a-none-eabi" : "aarch64-none-elf";
}

llvm::StringRef os_of(llvm::StringRef triple) {
  const llvm::Triple parts(llvm::Triple::normalize(triple));
  if (parts.isOSLinux()) return "linux";
  if (parts.isOSWindows()) return "windows";
  if (parts.isMacOSX()) return "macos";
  return parts.isWasm() ? "web" : "none";
}

// The bundled Clang reads its headers, so that no check has to run the SDK's compiler.
Target target_of_sdk(const TargetTable& table, const std::string& cxx) {
  const std::string triple = triple_of(table, cxx);
  Target target{system_named(table.os.value_or(os_of(triple).str())), ""};
  target.cxx = cxx;
  target.pointer_bits = table.pointer_bits.value_or(llvm::Triple(triple).isArch32Bit() ? 32 : 64);
  if (target.os == "none") target.capabilities = {};
  target.can_run = false;
  target.external_flags.emplace_back("-Wno-psabi");  // GCC's remarks on how its old releases passed arguments
  target.flags = {"--target=" + triple, "-nostdlibinc"};
  for (const std::string& folder : table.include_dirs) llvm::append_values(target.flags, "-isystem", folder);
  bool is_value = false;
  for (const llvm::StringRef flag : table.flags) {
    const auto starts = [&](llvm::StringRef option) { return flag.starts_with(option); };
    constexpr std::array<llvm::StringRef, 5> for_headers = {"-D", "-U", "-I", "-isystem", "-include"};
    if (is_value || llvm::any_of(for_headers, starts)) target.flags.push_back(flag.str());
    is_value = llvm::is_contained(for_headers, flag);
  }
  return target;
}

std::optional<Target> target_from_base(const TargetTable& table, const Written& base, Diagnostics& diagnostics) {
  std::optional<Target> target = built_in_target(base.text);
  if (!target) {
    diagnostics.error(Code::ManifestBadValue, base.span, "there is no built-in target `{0}`", base.text)
        .help("`dz targets` lists them");
    return std::nullopt;
  }
  if (table.os || table.triple || table.pointer_bits || table.cxx) {
    diagnostics.error(Code::ManifestBadValue, base.span, "`base` excludes `cxx`, `os`, `triple` and `pointer_bits`")
        .note("a target with a `base` is built by the bundled compiler, for that one's machine");
    return std::nullopt;
  }
  for (const std::string& folder : table.include_dirs) llvm::append_values(target->flags, "-isystem", folder);
  llvm::append_range(target->flags, table.flags);
  llvm::append_range(target->link_flags, table.link_flags);
  return target;
}

void add_settings(const TargetTable& table, Target& target) {
  target.capabilities = table.capabilities.value_or(target.capabilities);
  target.executable_suffix = table.suffix.value_or(target.executable_suffix);
  target.archiver = table.archiver.value_or("");
  target.port = table.native.value_or("");
  if (!target.offers(Capability::libm)) {
    // All of `std` is compiled, so the linker must drop what calls for it.
    llvm::append_values(target.external_flags, "-ffunction-sections", "-fdata-sections");
    target.external_link_flags.emplace_back("-Wl,--gc-sections");
  }
  for (const std::string& folder : table.include_dirs) llvm::append_values(target.external_flags, "-idirafter", folder);
  llvm::append_range(target.external_flags, table.flags);
  llvm::append_range(target.external_link_flags, table.link_flags);
}

}  // namespace

void read_target_tables(const TomlValue& targets, const std::string& folder, TargetTables& tables,
                        Diagnostics& diagnostics) {
  for (const TomlValue& entry : targets.items) {
    if (!is_target_name(entry.key)) {
      diagnostics.error(Code::ManifestBadValue, entry.key_span, "`{0}` cannot be the name of a target", entry.key)
          .help("use at most 64 letters, digits, `-`, `_` and `.`, starting with a letter or a digit");
    } else if (expect_kind(entry, Kind::table, diagnostics)) {
      TargetTable& table = tables[entry.key];
      table.name_span = entry.key_span;
      Reader(entry, folder, table, diagnostics).read(built_in_target(entry.key).has_value());
    }
  }
}

std::optional<Target> define_target(const std::string& name, const TargetTable& table, Diagnostics& diagnostics) {
  std::optional<Target> target = built_in_target(name);
  if (!target) {
    if (table.base) {
      target = target_from_base(table, *table.base, diagnostics);
    } else if (table.cxx && !table.cxx->text.empty()) {
      target = target_of_sdk(table, table.cxx->text);
    } else {
      diagnostics.error(Code::ManifestMissingKey, table.name_span, "the target `{0}` has no `cxx`", name)
          .help("name the SDK's C++ compiler in `cxx`, or a built-in target in `base`");
    }
    if (!target) return std::nullopt;
    target->name = name;
    add_settings(table, *target);
  }
  if (!table.runner.empty()) target->runner = table.runner;
  return target;
}

}  // namespace dz::tool
