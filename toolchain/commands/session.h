// One project on its way through the frontend. Every command that takes a project starts here.
#pragma once

#include "frontend/frontend.h"
#include "toolchain/build/workshop.h"
#include "toolchain/commands/commands.h"

namespace dz::tool {

class Session {
 public:
  // Loads the project. The session is never freed: the system takes its memory back faster than destructors do.
  static llvm::Expected<Session&> open(const Options& options, const host::Environment& environment);
  // The same for a command that loads it again and again. See LoadContext for the last two, which must outlast it.
  static llvm::Expected<std::unique_ptr<Session>> open_once_more(const Options& options,
                                                                 const host::Environment& environment,
                                                                 const UnsavedFiles& unsaved, FileLog* seen = nullptr);
  // For a command that takes no project, or reads its manifests itself.
  static llvm::Expected<Session&> open_empty(const Options& options, const host::Environment& environment);
  // For `std` alone, in the mode and for the target of these options.
  static llvm::Expected<Session&> open_std(const Options& given, const host::Environment& environment);

  // Null if the manifests have errors.
  const Project* project() const { return project_ ? &*project_ : nullptr; }
  // Reads the sources and prepares the libraries, unless that has been done. False if it cannot, or the manifests have
  // errors.
  bool read();
  // The same, but the libraries are not prepared: they are those of `earlier`.
  void read_with_libraries_of(const Session& earlier);
  // Reads and checks the sources, or with `records` those that it must. False if they or the manifests have errors.
  bool analyse(const RecordReader* records = nullptr);
  // Stands for all that decides the output, but for the project's own sources and manifests.
  Digest output_context() const;
  // Null if the sources could not be read.
  const Analysis* analysis() const { return analysis_.get(); }
  // Only after an analysis without errors.
  const emit::Output& generate(std::vector<std::string> type_order = {}, emit::HeldItems held_items = {});

  // Prints the diagnostics as the options ask, and gives what was printed.
  std::string report();
  // Prints the timings and writes the trace, if the options ask for them.
  llvm::Error report_timings() const;

  const Workshop& workshop() const { return workshop_; }
  // The workshop's, for flags that only a build adds.
  Target& target() { return target_; }
  const Host& host() const { return host_; }
  const Sources& sources() const { return sources_; }
  const Diagnostics& diagnostics() const { return diagnostics_; }
  LoadContext load_context();
  const std::string& working_folder() const { return working_folder_; }

 private:
  Session(Options options, const host::Environment& environment, Install install, std::string working_folder);
  static llvm::Expected<std::unique_ptr<Session>> create(const Options& options, const host::Environment& environment);
  void load();
  emit::Options emit_options() const;

  Options options_;
  Install install_;
  std::string working_folder_;
  Target target_ = host_target();
  Timings timings_;
  Workers workers_;
  Progress progress_;
  FileLog log_;
  Workshop workshop_;
  Host host_;

  const UnsavedFiles* unsaved_ = nullptr;
  FileLog* seen_ = nullptr;
  std::optional<bool> is_read_;
  Sources sources_;
  Diagnostics diagnostics_;
  std::optional<Project> project_;
  std::unique_ptr<Analysis> analysis_;
  std::unique_ptr<emit::Output> output_;
};

// Analyses and prints as `dz check` does. False if the program has errors.
llvm::Expected<bool> check_and_report(Session& session, const Options& options);

}  // namespace dz::tool
