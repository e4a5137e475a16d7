#include "frontend/emit/generate.h"

#include <mutex>

#include "frontend/emit/modules.h"
#include "frontend/emit/units.h"

namespace dz::emit {
namespace {

// What is stored beside the files' records.
struct Rest {
  llvm::StringRef units;
  llvm::StringRef pieces;  // that belong to no file

  static Rest of(const records::Reuse* reuse) {
    if (reuse == nullptr || reuse->archive.rest().empty()) return {};
    ByteReader in(reuse->archive.rest());
    return {in.get_text(), in.rest()};
  }
};

class Generated final : public Output {
 public:
  Generated(const Program& program, const check::Bodies& bodies, const Options& options, Recording recording,
            PieceTable stored, const Host& host)
      : recording_(recording),
        emission_(program, bodies, options),
        graph_(emission_, host, recording.reuse, std::move(stored)),
        stems_(name_files(program.input)),
        units_(graph_, group_units(graph_, stems_, false), Rest::of(recording.reuse).units, recording.reuse, host) {}

  size_t unit_count() const override { return units_.size(); }
  UnitVersion unit_version(size_t index) const override { return units_.version(index); }
  Unit unit(size_t index) const override { return units_.unit(index); }

  std::vector<Unit> std_units() const override {
    std::vector<Unit> units;
    for (const Group& group : group_units(graph_, stems_, true)) units.push_back(write_unit(graph_, group));
    return units;
  }

  std::vector<FileVersion> file_versions() const override {
    std::vector<FileVersion> versions(modules().size());
    for (const auto [i, version] : llvm::enumerate(versions)) version = modules().version(i);
    return versions;
  }
  File file(size_t index) const override { return modules().file(index); }

  RecordUpdate records() const override;
  const Graph& graph() const override { return graph_; }

 private:
  // Made on first use, which is beside the first compile rather than before it.
  const ModuleFiles& modules() const {
    std::call_once(modules_made_, [&] { modules_.emplace(graph_, stems_); });
    return *modules_;
  }

  std::string bytes_of(llvm::ArrayRef<PieceId> pieces) const {
    std::string bytes;
    for (const PieceId id : pieces) bytes += graph_[id].piece.bytes;
    return bytes;
  }

  const Recording recording_;
  const Emission emission_;
  const Graph graph_;
  const Store<ModuleId, std::string> stems_;
  const Units units_;
  mutable std::once_flag modules_made_;
  mutable std::optional<ModuleFiles> modules_;
};

RecordUpdate Generated::records() const {
  if (recording_.reuse == nullptr) return {};
  const records::Reuse& reuse = *recording_.reuse;
  Store<FileId, std::vector<PieceId>> by_file(emission_.program.sources.size());
  std::vector<PieceId> fileless;
  for (const PieceId id : graph_.pieces)
    (graph_[id].file == FileId::none ? fileless : by_file[graph_[id].file]).push_back(id);

  std::string units;
  units_.write(units);
  std::string rest;
  ByteWriter(rest).put_text(units);
  return reuse.archive.update(
      [&](FileId file) -> std::optional<std::string> {
        Hash version = 0;
        for (const PieceId id : by_file[file]) version += graph_[id].piece.hash;
        const bool is_current = reuse.is_current(file);
        if (is_current && reuse.archive.of(file)->sections.pieces_version == version) return std::nullopt;
        return reuse.encode(file, is_current ? nullptr : &(*recording_.findings)[file], version,
                            bytes_of(by_file[file]));
      },
      reuse.directory(), rest + bytes_of(fileless));
}

}  // namespace

PieceTable load_pieces(const Sources& sources, const records::Reuse* reuse) {
  return {sources.size(), reuse, Rest::of(reuse).pieces};
}

std::unique_ptr<Output> generate(const declare::Program& program, const check::Bodies& bodies, const Options& options,
                                 Recording recording, PieceTable stored, const Host& host) {
  return std::make_unique<Generated>(program, bodies, options, recording, std::move(stored), host);
}

}  // namespace dz::emit
