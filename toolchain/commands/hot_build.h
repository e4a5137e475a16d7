// One run of a program under `dz run --hot`, from its build to its end.
#pragma once

#include "toolchain/commands/product.h"
#include "toolchain/commands/watching.h"
#include "toolchain/hot/live.h"

namespace dz::tool {

// One version of the project.
struct Analysed {
  std::unique_ptr<Look> look;
  Contents contents;
  const emit::Output* output = nullptr;  // once it has been generated

  // Stands for its diagnostics, wherever they are.
  Hash warnings() const;
};

// The frontend's records, kept between reloads.
class RecordsInMemory {
 public:
  RecordsInMemory();
  RecordsInMemory(const RecordsInMemory&) = delete;
  RecordsInMemory& operator=(const RecordsInMemory&) = delete;
  ~RecordsInMemory() = default;

  const RecordReader& reader() const { return reader_; }
  void load(const RecordReader& stored, llvm::ArrayRef<std::string> names);
  void take(RecordUpdate update);

 private:
  llvm::StringMap<std::string> records_;
  RecordReader reader_;
};

struct HotBuild {
  // Builds and starts the program, or reports why not. `before_start` is called between the two.
  static std::unique_ptr<HotBuild> make(const Options& options, const host::Environment& environment, Watch& watch,
                                        llvm::function_ref<void()> before_start);

  // Its libraries are those that were built.
  llvm::Expected<std::shared_ptr<Analysed>> read_again(const Options& options,
                                                       const host::Environment& environment) const;
  // What of its manifests no reload can change, if anything.
  std::string difference_in_settings(const Analysed& next) const;

  std::shared_ptr<Analysed> first;
  BuildRequest request;
  RecordsInMemory records;
  std::string product;
  bool is_library = false;
  std::unique_ptr<Forge> forge;
  std::unique_ptr<Live> live;
};

// Why these options cannot go with `--hot`, or null.
const char* conflict_with_hot(const Options& options);

}  // namespace dz::tool
