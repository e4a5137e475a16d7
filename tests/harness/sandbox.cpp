#include "tests/harness/sandbox.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace dz::test {

namespace fs = std::filesystem;

std::ostream& operator<<(std::ostream& stream, const Result& result) {
  constexpr size_t max_shown = 4000;
  return stream << "status " << result.status << "\n--- stdout\n"
                << result.out.substr(0, max_shown) << "--- stderr\n"
                << result.err.substr(0, max_shown);
}

fs::path repository() { return DZ_REPOSITORY; }
fs::path install_folder() { return DZ_INSTALL_FOLDER; }

std::string read_text(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string manifest(const std::string& name, const std::string& rest) {
  return "[module]\nname = \"" + name + "\"\nsources = [\"src/**/*.dz\"]\n\n[dependencies]\nstd = { open = true }\n" +
         rest;
}

Sandbox::Sandbox() {
  llvm::SmallString<128> folder;
  if (llvm::sys::fs::createUniqueDirectory("dz-test", folder)) llvm::reportFatalUsageError("no temporary folder");
  root_ = fs::canonical(folder.c_str());
  fs::create_directory(path());
  const char* search_path = std::getenv("PATH");
  environment = {{"PATH", search_path ? search_path : ""}, {"DZ_CACHE_DIR", DZ_TEST_CACHE}};
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::current_path(root_.parent_path(), ignored);
  fs::remove_all(root_, ignored);
}

fs::path Sandbox::path(const std::string& relative) const {
  return relative.empty() ? root_ / "work" : root_ / "work" / relative;
}

void Sandbox::write(const std::string& file, const std::string& text) const {
  fs::create_directories(path(file).parent_path());
  std::ofstream(path(file), std::ios::binary) << text;
}

void Sandbox::write_script(const std::string& file, const std::string& body) const {
  write(file, "#!/bin/sh\n" + body + "\n");
  fs::permissions(path(file), fs::perms::owner_exec, fs::perm_options::add);
}

void Sandbox::copy_in(const fs::path& from, const std::string& to) const {
  fs::create_directories(path(to).parent_path());
  fs::copy(from, path(to), fs::copy_options::recursive);
}

Result Sandbox::run(const Words& command, const std::string& folder) const {
  constexpr unsigned seconds_allowed = 300;
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command.front());
  if (!program) return {-1, "", "cannot find " + command.front()};
  Words entries;
  for (const auto& [name, value] : environment) entries.push_back(std::string(name).append("=").append(value));
  const std::string out = root_ / "stdout";
  const std::string err = root_ / "stderr";
  fs::remove(out);
  fs::remove(err);

  fs::current_path(path(folder));
  std::string failure;
  const int status = llvm::sys::ExecuteAndWait(*program, llvm::to_vector_of<llvm::StringRef>(command),
                                               llvm::to_vector_of<llvm::StringRef>(entries), {{""}, {out}, {err}},
                                               seconds_allowed, /*MemoryLimit=*/0, &failure);
  return {status, read_text(out), read_text(err) + failure};
}

Result Sandbox::dz(const Words& arguments, const std::string& folder) const {
  Words command = {install_folder() / "bin/dz"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run(command, folder);
}

}  // namespace dz::test
