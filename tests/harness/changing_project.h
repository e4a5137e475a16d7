// The project in tests/edits, under a seeded series of edits.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

namespace dz::test {

class ChangingProject {
 public:
  explicit ChangingProject(uint32_t seed);

  // Makes one edit, or a few at once, and says what they were.
  std::string edit();

  // By path from the root module's folder. The modules `kit` and `other` are in folders of those names.
  std::map<std::string, std::string> files() const;
  // Whether `kit`'s flag TRACE is on.
  bool traces() const { return traces_; }

 private:
  // Fixed text has one alternative.
  struct Part {
    std::vector<std::string> alternatives;
    size_t chosen = 0;
  };
  struct File {
    std::string folder;
    std::string name;
    std::vector<Part> parts;
    bool is_present = true;
    bool is_renamed = false;
  };

  size_t below(size_t limit) { return random_() % limit; }
  std::string edit_once();

  std::mt19937 random_;
  std::vector<File> files_;
  bool traces_ = false;
};

}  // namespace dz::test
