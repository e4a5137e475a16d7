#include "toolchain/project/glob.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>

#include <map>
#include <optional>
#include <set>

#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

namespace fs = llvm::sys::fs;

struct Segment {
  llvm::StringRef text;
  std::optional<llvm::GlobPattern> wildcard;  // none for a plain name

  bool spans_folders() const { return text == "**"; }
};

struct Entry {
  std::string name;
  std::string real;
  fs::file_type type;
};

// What macOS adds beside each file in an archive or on a foreign disk, and Emacs's lock where there are no links.
bool is_side_file(llvm::StringRef name) { return name.starts_with("._") || name.starts_with(".#"); }

Entry resolve(const std::string& folder, llvm::StringRef name) {
  const llvm::ErrorOr<std::string> real = canonical(join_path(folder, name));
  if (!real) return {name.str(), "", fs::file_type::file_not_found};
  return {name.str(), *real, fs::get_file_type(*real)};
}

class Walk {
 public:
  Walk(std::vector<Segment> segments, llvm::function_ref<void(const std::string&)> entered)
      : segments_(std::move(segments)), entered_(entered) {}

  // Matches the segments from `index` on, inside a folder.
  void visit(const GlobMatch& folder, size_t index) {
    if (!visited_.emplace(folder.real, index).second) return;
    if (entered_) entered_(folder.real);
    const Segment& segment = segments_[index];
    if (!segment.wildcard) {
      advance(folder, resolve(folder.real, segment.text), index + 1);
      return;
    }
    if (segment.spans_folders()) visit(folder, index + 1);
    for (const Entry& entry : entries_of(folder.real)) {
      if (segment.spans_folders()) {
        advance(folder, entry, index);
      } else if (segment.wildcard->match(entry.name) && !is_side_file(entry.name)) {
        advance(folder, entry, index + 1);
      }
    }
  }

  std::vector<GlobMatch> take_matches() { return std::move(matches_); }

 private:
  void advance(const GlobMatch& folder, const Entry& entry, size_t next) {
    const bool is_last = next == segments_.size();
    if (entry.type != (is_last ? fs::file_type::regular_file : fs::file_type::directory_file)) return;
    GlobMatch reached{join_path(folder.path, entry.name), entry.real};
    if (is_last) {
      matches_.push_back(std::move(reached));
    } else {
      visit(reached, next);
    }
  }

  // Sorted, so that the route by which a file is found does not depend on the file system.
  const std::vector<Entry>& entries_of(const std::string& folder) {
    auto [listing, is_new] = listings_.try_emplace(folder);
    std::vector<Entry>& entries = listing->second;
    if (!is_new) return entries;
    std::error_code error;
    for (fs::directory_iterator at(folder, error, /*follow_symlinks=*/false), end; !error && at != end;
         at.increment(error)) {
      const llvm::StringRef name = llvm::sys::path::filename(at->path());
      const bool is_link = at->type() == fs::file_type::symlink_file;
      entries.push_back(is_link ? resolve(folder, name) : Entry{name.str(), at->path(), at->type()});
    }
    std::ranges::sort(entries, {}, &Entry::name);
    return entries;
  }

  std::vector<Segment> segments_;
  llvm::function_ref<void(const std::string&)> entered_;
  std::map<std::string, std::vector<Entry>> listings_;
  std::set<std::pair<std::string, size_t>> visited_;
  std::vector<GlobMatch> matches_;
};

}  // namespace

llvm::Expected<std::vector<GlobMatch>> expand_glob(const std::string& folder, llvm::StringRef pattern,
                                                   llvm::function_ref<void(const std::string&)> entered) {
  if (pattern.contains('\0')) return llvm::createStringError("it holds a zero character");
  llvm::SmallVector<llvm::StringRef> texts;
  pattern.split(texts, '/', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  llvm::erase(texts, ".");
  if (texts.empty()) return std::vector<GlobMatch>();
  if (texts.back() == "**") texts.push_back("*");

  std::vector<Segment> segments;
  for (const llvm::StringRef text : texts) {
    Segment& segment = segments.emplace_back(text);
    if (text.find_first_of("*?[") == llvm::StringRef::npos) continue;
    if (llvm::Error error = llvm::GlobPattern::create(text).moveInto(segment.wildcard)) return error;
  }
  Walk walk(std::move(segments), entered);
  walk.visit(pattern.starts_with("/") ? GlobMatch{"/", "/"} : GlobMatch{"", folder}, 0);
  return walk.take_matches();
}

}  // namespace dz::tool
