// The quick way to the code of an edited body in a large program.
//
// What a body means depends only on the declarations that its words lead to. So the program is analysed with every
// other file left empty, and that takes a time that does not grow with it.
#pragma once

#include <map>

#include "frontend/emit/graph.h"
#include "frontend/frontend.h"
#include "frontend/records/archive.h"
#include "frontend/records/directory.h"

namespace dz {

// The edited functions of a program. Its analysis has the summaries of the whole.
struct Excerpt {
  Sources sources;
  std::unique_ptr<Analysis> analysis;
  std::unique_ptr<const emit::Emission> emission;
  std::unique_ptr<const emit::Graph> graph;
};

class Excerpts {
 public:
  // `records` are those that `whole` and its `output` have left. All must outlast this and its excerpts.
  Excerpts(const Analysis& whole, const emit::Output& output, const RecordReader& records, const Host& host);

  // With a new text for the file at this absolute path, and those given earlier for others. Null unless each differs
  // from the whole's within one ordinary body, always the same one, and there is no error.
  std::unique_ptr<Excerpt> with_edit(llvm::StringRef path, llvm::StringRef text);

 private:
  struct File {
    std::vector<Span> bodies;  // the ordinary ones, as offsets into it
    records::NameSet words;    // of its declarations
    uint32_t number = 0;
  };
  struct Edit {
    std::string text;
    Span body;
  };

  std::optional<Span> edited_body(FileId file, llvm::StringRef text) const;
  llvm::BitVector needed_files() const;
  std::string without_bodies(FileId file) const;
  bool write(Excerpt& excerpt) const;

  const Analysis& whole_;
  const emit::Graph& graph_;
  const Sources& sources_;
  const ProgramInput& input_;
  const Host& host_;
  Store<FileId, File> files_;
  std::string directory_;
  std::vector<FileId> numbered_;  // as the directory has them
  std::map<FileId, Edit> edits_;
  bool is_usable_ = true;
};

}  // namespace dz
