#include "toolchain/build/compile_database.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

llvm::json::Value json_text(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

}  // namespace

llvm::Error write_compile_database(const BuildFolder& folder, const Compiler& compiler, const LibraryWork& libraries,
                                   FileLog& log) {
  const std::string path = folder.compile_database();
  if (llvm::sys::fs::exists(path) && !llvm::is_contained(folder.made(), path)) return llvm::Error::success();

  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, /*IndentSize=*/1);
  const auto add = [&](const std::string& source, const LibraryFlags* flags) {
    std::vector<std::string> command = compiler.command(flags);
    llvm::append_values(command, "-c", source);
    json.object([&] {
      json.attribute("directory", json_text(llvm::sys::path::parent_path(folder.root())));
      json.attribute("file", json_text(source));
      json.attributeArray("arguments", [&] {
        for (const std::string& word : command) json.value(json_text(word));
      });
    });
  };
  std::vector<std::string> generated = names_in(folder.cpp());
  std::ranges::sort(generated);
  json.array([&] {
    for (const std::string& name : generated) {
      if (name.ends_with(".cpp")) add(join_path(folder.cpp(), name), libraries.generated_code);
    }
    for (const CompileStep& step : libraries.steps) {
      if (!step.text) add(step.path, step.flags);
    }
  });
  text += '\n';
  if (llvm::Error error = folder.note_made({path})) return error;
  if (llvm::Error error = write_if_changed(path, text).takeError()) return error;
  log.add(path, text);
  return llvm::Error::success();
}

}  // namespace dz::tool
