// `dz run --hot`: builds and starts the program, and then gives it each save as a reload.
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include "frontend/excerpts.h"
#include "frontend/ties/ties.h"
#include "toolchain/commands/hot_build.h"
#include "toolchain/commands/typing.h"
#include "toolchain/report/report.h"
#include "toolchain/support/files.h"

namespace dz::tool {
namespace {

using namespace std::chrono_literals;
using Clock = Watch::Clock;

// In a smaller program an excerpt saves too little.
constexpr size_t least_bytes_for_excerpts = size_t{256} << 10U;
// After an excerpt the whole program is looked at, once the saves have paused for this long.
constexpr std::chrono::milliseconds pause_before_catching_up = 100ms;
// An error is reported only if no other file is saved within this time, since it may be mended by that.
constexpr std::chrono::milliseconds longest_burst_gap = 30ms;

void say(const std::string& line) { llvm::errs() << line + "\n"; }

double milliseconds_of(std::chrono::nanoseconds time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

size_t own_bytes(const Session& session) {
  size_t bytes = session.sources().total_bytes();
  for (const FileId file : session.project()->input.modules[ModuleId::std].files)
    bytes -= session.sources()[file].text().size();
  return bytes;
}

class Resident {
 public:
  Resident(const Options& options, const host::Environment& environment)
      : options_(options), environment_(environment) {}

  llvm::Expected<int> run() {
    if (!start()) return 1;
    while (build_ != nullptr) {
      hear();
      if (const std::optional<host::Ending> ending = live().child().ending()) {
        hear();
        return status_of(*ending);
      }
      if (typing_.pass_on(live().child())) {
        restart();
      } else if (const std::set<std::string> changes = watch_.changes(); !changes.empty()) {
        on_changes(changes);
      } else if (look_again_at_ && Clock::now() >= *look_again_at_) {
        reload_whole();
      } else if (!prepare_excerpts()) {
        wait();
      }
    }
    return 1;
  }

 private:
  // A reload on its way to the program.
  struct Offered {
    std::shared_ptr<Analysed> whole;  // or else
    std::unique_ptr<Excerpt> excerpt;
    bool is_quiet = false;
    Clock::duration work{};
  };

  Live& live() { return *build_->live; }

  void wait() {
    Clock::time_point until = std::min(watch_.next_poll(), look_again_at_.value_or(Clock::time_point::max()));
    if (typing_.is_behind()) until = std::min(until, Clock::now() + 10ms);
    host::wait_for_input({live().descriptor(), watch_.descriptor(), typing_.descriptor(), host::Child::alarm()},
                         time_until(until));
  }

  // The program that is running, if any, is ended only when there is another to start.
  bool start() {
    const auto end_earlier = [&] {
      if (build_ == nullptr) return;
      excerpts_.reset();
      build_.reset();
      say("restarted");
    };
    std::unique_ptr<HotBuild> built = HotBuild::make(options_, environment_, watch_, end_earlier);
    if (built == nullptr) return false;
    build_ = std::move(built);
    accepted_ = build_->first;
    watch_.follow(*accepted_->look);
    offered_ = {};
    seen_ = build_->first->contents;
    warnings_ = build_->first->warnings();
    look_again_at_.reset();
    changed_library_file_.clear();
    is_latest_accepted_ = true;
    return true;
  }

  void restart() {
    settle();
    if (!start() && build_ != nullptr) say("not reloaded: the program cannot be built, so it was not restarted");
  }

  // Hearing from the program

  void hear() {
    const bool was_connected = live().is_connected();
    while (host::has_input(live().descriptor())) {
      if (const std::optional<Outcome> outcome = live().listen()) conclude(*outcome);
    }
    if (!was_connected && live().is_connected() && !is_latest_accepted_) {
      seen_.clear();
      look_again_at_ = Clock::now();
    }
  }

  void conclude(const Outcome& outcome) {
    const Offered offered = std::exchange(offered_, {});
    if (outcome.refusal && offered.excerpt != nullptr) {
      excerpts_.reset();
      look_again_at_ = Clock::now();  // only the whole can say for sure
      return;
    }
    if (outcome.refusal) {
      refuse(*outcome.refusal + "; type `r` to restart");
      return;
    }
    if (offered.whole != nullptr) {
      excerpts_.reset();
      accepted_ = offered.whole;
    }
    is_latest_accepted_ = true;
    if (offered.is_quiet) return;
    std::string line = llvm::formatv("reloaded {0} in {1:F0} ms, with a pause of {2:F2} ms",
                                     counted(outcome.function_count, "function"), milliseconds_of(offered.work),
                                     milliseconds_of(outcome.pause));
    for (const reload::KnownPtr& function : outcome.still_running)
      line += "; `" + function->name + "` is running, and keeps its old body until it returns";
    say(line);
  }

  void refuse(const std::string& reason) {
    is_latest_accepted_ = false;
    excerpts_.reset();
    say("not reloaded: " + reason);
  }

  // Afterwards nothing is on offer. A reload that the program has begun to take is waited for.
  void settle() {
    while (!live().withdraw() && !live().child().ending()) {
      host::wait_for_input({live().descriptor(), host::Child::alarm()}, 100ms);
      hear();
    }
    if (!live().has_offer()) offered_ = {};
  }

  // Reloading

  void offer(reload::Version next, Offered offered, Clock::time_point start) {
    offered_ = std::move(offered);
    const Session& session = *accepted_->look->session;
    llvm::Expected<std::optional<Outcome>> outcome =
        live().offer(accepted_->output->graph(), std::move(next), offered_.is_quiet, *build_->forge, session.host(),
                     [&] { return watch_.has_changes(); });
    offered_.work = Clock::now() - start;
    if (!outcome) {
      print_error(outcome.takeError(), options_, environment_, session.sources());
      conclude({.refusal = "the new code cannot be built"});
    } else if (*outcome) {
      conclude(**outcome);
    } else if (!live().has_offer()) {
      look_again_at_ = Clock::now();
    }
  }

  bool prepare_excerpts() {
    const Session& session = *accepted_->look->session;
    if (excerpts_ || look_again_at_ || own_bytes(session) < least_bytes_for_excerpts || is_behind(seen_)) return false;
    excerpts_.emplace(*session.analysis(), *accepted_->output, build_->records.reader(), session.host());
    return true;
  }

  void on_changes(const std::set<std::string>& paths) {
    const Clock::time_point start = Clock::now();
    // An editor's own files come and go beside the source, and a look at the whole will tell whether others did.
    std::vector<std::string> sources;
    llvm::copy_if(paths, std::back_inserter(sources), [&](const std::string& path) { return seen_.contains(path); });
    if (!excerpts_ || !live().is_connected() || sources.size() != 1) {
      if (sources.empty() && look_again_at_) return;
      reload_whole();
    } else if (!reload_excerpt(sources.front(), start)) {
      reload_whole();
    }
  }

  bool reload_excerpt(const std::string& path, Clock::time_point start) {
    llvm::ErrorOr<host::FileContent> file = host::read_file(path);
    if (!file || !obstacle().empty()) return false;
    const SourceFile saved({}, std::move(file->bytes), 1);
    if (std::exchange(seen_[path], hash_of(saved.text())) == hash_of(saved.text())) {
      if (!look_again_at_) look_again_at_ = Clock::now() + pause_before_catching_up;
      return true;
    }
    settle();
    is_latest_accepted_ = false;
    look_again_at_ = Clock::now();
    std::unique_ptr<Excerpt> excerpt = excerpts_ ? excerpts_->with_edit(path, saved.text()) : nullptr;
    if (excerpt == nullptr) return false;
    reload::Version next{*excerpt->graph, false, excerpt->analysis->summaries()};
    offer(std::move(next), {.whole = nullptr, .excerpt = std::move(excerpt)}, start);
    if (excerpts_) look_again_at_ = Clock::now() + pause_before_catching_up;
    return true;
  }

  // Why no reload can be made, whatever the sources say.
  std::string obstacle() {
    if (const std::string file = watch_.changed_library_file(); !file.empty()) {
      return llvm::formatv("`{0}` changed, and C and C++ libraries are loaded only once; type `r` to restart",
                           shortened(file, build_->first->look->session->working_folder()));
    }
    if (!live().is_connected() && !build_->is_library) {
      host::wait_for_input(live().descriptor(), 1s);
      hear();
    }
    if (!live().is_connected()) return "the program has not yet loaded `" + build_->product + "`";
    if (!build_->is_library && !live().running().calls_sync())
      return "the running program never calls `Hot::sync()`; type `r` to restart";
    return live().fault();
  }

  // It gives way to a newer save between its stages, and is then due again.
  void reload_whole() {
    const Clock::time_point start = Clock::now();
    const bool is_due = std::exchange(look_again_at_, std::nullopt).has_value();
    llvm::Expected<std::shared_ptr<Analysed>> read = build_->read_again(options_, environment_);
    if (!read) {
      refuse(llvm::toString(read.takeError()));
      return;
    }
    const std::shared_ptr<Analysed> next = std::move(*read);
    watch_.follow(*next->look);
    const bool is_same = next->contents == seen_;
    const std::string library_file = watch_.changed_library_file();
    if (is_same && std::exchange(changed_library_file_, library_file) == library_file && !(is_due && is_behind(seen_)))
      return;

    settle();
    const bool is_quiet = is_same && is_latest_accepted_;
    seen_ = next->contents;
    is_latest_accepted_ = is_quiet;
    if (!is_quiet) excerpts_.reset();
    std::string reason = obstacle();
    if (reason.empty()) reason = build_->difference_in_settings(*next);
    if (!reason.empty()) {
      refuse(reason);
      return;
    }
    Session& session = *next->look->session;
    const bool passed = !watch_.has_changes() && session.analyse(&build_->records.reader());
    if (watch_.has_changes(passed ? 0ms : longest_burst_gap)) {
      look_again_at_ = Clock::now();
      return;
    }
    if (std::exchange(warnings_, next->warnings()) != next->warnings() || !passed) session.report();
    if (!passed) {
      refuse("the program has " + counted(session.diagnostics().error_count(), "error"));
      return;
    }
    const reload::Running& running = live().running();
    next->output =
        &session.generate(running.type_order, [&](const emit::Graph& graph) { return running.held_items(graph); });
    session.workshop().progress.clear();
    build_->records.take(next->output->records());
    offer({next->output->graph(), true, session.analysis()->summaries()},
          {.whole = next, .excerpt = nullptr, .is_quiet = is_quiet}, start);
  }

  // Whether the program lacks something of this version, if only its line numbers.
  bool is_behind(const Contents& version) const { return !is_latest_accepted_ || version != accepted_->contents; }

  const Options& options_;
  const host::Environment& environment_;
  Watch watch_;
  Typing typing_;

  std::shared_ptr<Analysed> accepted_;  // the latest whole version that the program has taken
  std::optional<Excerpts> excerpts_;    // of that
  Offered offered_;
  std::unique_ptr<HotBuild> build_;

  Contents seen_;  // the sources, as they were when last acted on
  bool is_latest_accepted_ = false;
  std::optional<Clock::time_point> look_again_at_;
  std::string changed_library_file_;
  Hash warnings_ = 0;
};

}  // namespace

llvm::Expected<int> run_hot(const Options& options, const host::Environment& environment) {
  if (const char* conflict = conflict_with_hot(options)) return llvm::createStringError("`--hot` %s", conflict);
  Options for_debug = options;
  for_debug.mode = Mode::debug;
  return Resident(for_debug, environment).run();
}

}  // namespace dz::tool
