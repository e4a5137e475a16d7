// A temporary folder in which a test writes projects and runs the installed `dz`, as a user would.
#pragma once

#include <filesystem>
#include <map>
#include <ostream>
#include <string>
#include <vector>

namespace dz::test {

using Words = std::vector<std::string>;

struct Result {
  int status = 0;  // negative after a signal or a time-out
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Result& result);

std::filesystem::path repository();
std::filesystem::path install_folder();
std::string read_text(const std::filesystem::path& path);

// A manifest with `std` opened. `rest` goes on in its `[dependencies]` table.
std::string manifest(const std::string& name, const std::string& rest = "");

class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  // The paths that the functions below take are relative to this folder.
  std::filesystem::path path(const std::string& relative = "") const;
  void write(const std::string& file, const std::string& text) const;
  void write_script(const std::string& file, const std::string& body) const;
  std::string read(const std::string& file) const { return read_text(path(file)); }
  bool exists(const std::string& file) const { return std::filesystem::exists(path(file)); }
  void copy_in(const std::filesystem::path& from, const std::string& to) const;

  // A program without a folder in its name is looked for in the test's own PATH.
  Result run(const Words& command, const std::string& folder = "") const;
  Result dz(const Words& arguments, const std::string& folder = "") const;

  // All that programs see. At first: PATH, and a DZ_CACHE_DIR that the tests share.
  std::map<std::string, std::string> environment;

 private:
  std::filesystem::path root_;  // holds the folder, and beside it what programs print
};

}  // namespace dz::test
