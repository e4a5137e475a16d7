#include "toolchain/commands/script.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "toolchain/build/user_cache.h"
#include "toolchain/support/failure.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

// A TOML string of the pattern that matches only this path. A backslash escapes only in a name that has a wildcard.
std::string quoted_pattern(llvm::StringRef path) {
  std::string text;
  for (const llvm::StringRef name : llvm::split(path.drop_front(), '/')) {
    const bool needs_escapes = name.find_first_of("*?[") != llvm::StringRef::npos;
    text += '/';
    for (const char byte : name) {
      if (needs_escapes && llvm::StringRef("*?[\\").contains(byte)) text += "\\\\";
      const bool is_plain = byte != '"' && byte != '\\' && (llvm::isPrint(byte) || !llvm::isASCII(byte));
      text += is_plain ? std::string(1, byte) : "\\u" + llvm::utohexstr(byte, false, 4);
    }
  }
  return '"' + text + '"';
}

}  // namespace

bool is_script(llvm::StringRef path) {
  if (path.ends_with_insensitive(".dz")) return !llvm::sys::fs::is_directory(path);
  if (!llvm::sys::fs::is_regular_file(path) || path.ends_with(".toml")) return false;
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file && (*file)->getBuffer().starts_with("#!");
}

llvm::Expected<int> with_project_of_script(Options options, const host::Environment& environment, NeedsMain needs_main,
                                           llvm::function_ref<Command> command) {
  const llvm::ErrorOr<std::string> script = canonical(options.path);
  if (!script) return file_error("read", options.path, script.getError());
  const std::string manifest = "[module]\nname = \"script\"\nsources = [" + quoted_pattern(*script) +
                               "]\n\n[dependencies]\nstd = { open = true }\n" +
                               (needs_main == NeedsMain::yes ? "" : "\n[build]\noutput = \"static-lib\"\n");
  const std::optional<std::string> cached = UserCache(environment.cache_folder()).open_folder(digest_of(manifest));
  llvm::SmallString<128> folder(cached.value_or(""));
  if (!cached) {
    const llvm::StringRef chosen = environment.get("TMPDIR");
    const std::string prefix = join_path(chosen.starts_with("/") ? chosen : "/tmp", "dz-script");
    if (const std::error_code error = llvm::sys::fs::createUniqueDirectory(prefix, folder))
      return file_error("make a folder like", prefix, error);
  }
  options.path = join_path(folder, "dazzle.toml");
  llvm::Expected<bool> written = write_if_changed(options.path, manifest);
  llvm::Expected<int> status = written ? command(options, environment) : written.takeError();
  if (!cached) remove_path(folder);
  return status;
}

}  // namespace dz::tool
