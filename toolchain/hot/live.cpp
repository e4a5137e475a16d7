#include "toolchain/hot/live.h"

#include <llvm/Support/FormatVariadic.h>

#include "frontend/ties/ties.h"
#include "toolchain/host/files.h"
#include "toolchain/support/failure.h"

namespace dz::tool {
namespace {

using hot::Report;
using reload::ImageId;

template <class T>
llvm::StringRef bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

llvm::Expected<std::unique_ptr<Live>> Live::start(llvm::ArrayRef<std::string> command, host::Environment environment,
                                                  const std::string& product, const emit::Graph& graph) {
  llvm::ErrorOr<host::Channel> channel = host::Channel::create();
  llvm::ErrorOr<host::MemoryFile> bell = host::MemoryFile::create(bytes_of(uint32_t{0}));
  if (!channel || !bell)
    return file_error("make a channel to", product, channel ? bell.getError() : channel.getError());
  const llvm::ErrorOr<host::FileContent> file = host::read_file(product);
  if (!file) return file_error("read", product, file.getError());

  std::unique_ptr<Live> live(new Live(std::move(*channel), std::move(*bell)));
  const std::array inherited{live->channel_.far_end(), live->bell_.number()};
  environment.set(hot::channel_variable, llvm::formatv("{0} {1}", inherited[0], inherited[1]).str());
  llvm::ErrorOr<std::unique_ptr<host::Child>> child = host::Child::start(command, environment, inherited, true);
  if (!child) return file_error("run", command.front(), child.getError());
  live->child_ = std::move(*child);

  if (llvm::Error error = Image::read(file->bytes).moveInto(live->program_)) return error;
  live->product_ = product;
  live->is_library_ = command.front() != product;
  if (live->is_library_) live->product_digest_ = digest_of(file->bytes);
  live->symbols_ = reload::symbols_of(graph);
  live->running_.emplace(graph);
  return live;
}

void Live::connect(const Report& report) {
  if (is_connected()) {
    fault_ = "more than one process has loaded `" + product_ + "`";
    return;
  }
  base_ = report.base;
  addresses_.emplace(program_, base_, report.arena, std::move(symbols_));
  if (!is_library_) return;
  const llvm::ErrorOr<host::FileContent> loaded = host::read_file(report.text);
  if (!loaded || digest_of(loaded->bytes) != product_digest_)
    fault_ = llvm::formatv("the host has loaded `{0}`, which is not what was built as `{1}`", report.text, product_);
}

llvm::Expected<std::optional<Outcome>> Live::offer(const emit::Graph& accepted, reload::Version next, bool is_quiet,
                                                   Forge& forge, const Host& host,
                                                   llvm::function_ref<bool()> is_outdated) {
  const ImageId id{++image_count_};
  std::unique_ptr<Offered> offered(new Offered{id, {*running_, accepted, std::move(next), id, host}});
  const reload::Patch& patch = offered->patch;
  if (patch.objection) return Outcome{.refusal = patch.objection};
  if (patch.units.empty() && !patch.depends_on_stack) {
    patch.apply(*running_, {.frames = {}, .is_whole = false, .has_spawned_threads = true});
    return Outcome{};
  }

  offered->reservation.emplace(*addresses_, patch, id);
  std::string library;
  if (!patch.units.empty()) {
    if (llvm::Error error = forge.make(patch, *offered->reservation).moveInto(library)) return error;
  }
  if (is_outdated()) return std::nullopt;
  if (llvm::Error error = send(*offered, std::move(library), is_quiet)) return error;
  offer_ = std::move(offered);
  return std::nullopt;
}

llvm::Error Live::send(Offered& offered, std::string library, bool is_quiet) {
  Image image;
  if (!library.empty()) {
    if (llvm::Error error = Image::read(library).moveInto(image)) return error;
  }
  hot::Offer offer{};
  llvm::Expected<std::vector<hot::Step>> steps = offered.reservation->steps(image, offer);
  if (!steps) return steps.takeError();
  offer.tables_before = image.symbols.lookup("dz_hot_before").offset;
  offer.tables_after = image.symbols.lookup("dz_hot_after").offset;
  offer.finish = image.symbols.lookup("dz_hot_finish").offset;
  offer.has_library = !library.empty();
  offer.needs_verdict = offered.patch.depends_on_stack;
  offer.is_quiet = is_quiet;
  for (const auto& [id, each] : libraries_) {
    if (!each.is_retired || offer.retired_count == hot::most_retired) continue;
    offer.retired[offer.retired_count++] = {each.handle, each.base, each.base + each.image.size};
    offered.retired.push_back(id);
  }

  hot::Notice notice{.path = {}, .offset = library.size(), .size = 0};
  library.append(bytes_of(offer))
      .append(reinterpret_cast<const char*>(steps->data()), steps->size() * sizeof(hot::Step));
  notice.size = library.size() - notice.offset;
  llvm::ErrorOr<host::MemoryFile> file = host::MemoryFile::create(library);
  if (!file) return file_error("keep in memory the new code of", product_, file.getError());
  file->path().copy(notice.path, sizeof notice.path - 1);
  offered.library = Library{std::move(*file), std::move(image)};
  channel_.send(bytes_of(notice));
  return llvm::errorCodeToError(bell_.write_at(0, bytes_of(++rings_)));
}

bool Live::withdraw() {
  if (offer_ != nullptr && (offer_->is_taken || !channel_.take_back())) return false;
  offer_.reset();
  return true;
}

reload::Stack Live::stack_of(const Report& report) const {
  reload::Stack stack{
      .frames = {}, .has_spawned_threads = report.has_spawned_threads, .has_other_threads = report.has_other_threads};
  for (const uint64_t address : llvm::ArrayRef(report.frames, report.frame_count)) {
    reload::Stack::Frame& frame = stack.frames.emplace_back();
    if (address - base_ <= program_.size) frame = program_.frame_at(address - base_, ImageId::program);
    for (const auto& [id, library] : libraries_) {
      if (address - library.base <= library.image.size) frame = library.image.frame_at(address - library.base, id);
    }
  }
  const auto is_entry = [](const reload::Stack::Frame& frame) { return frame.symbol == "dz::run_program"; };
  stack.is_whole = report.frame_count < Report::most_frames && (is_library_ || llvm::any_of(stack.frames, is_entry));
  return stack;
}

Outcome Live::commit(const Report& report) {
  const reload::Stack stack = stack_of(report);
  const Outcome outcome{.function_count = offer_->patch.function_count,
                        .pause = std::chrono::nanoseconds(report.pause_nanos),
                        .still_running = offer_->patch.apply(*running_, stack)};
  Library& added = *offer_->library;
  offer_->reservation->commit(added.image, report.base);
  for (const auto [i, id] : llvm::enumerate(offer_->retired)) {
    if (((report.unloaded >> i) & 1U) != 0) libraries_.erase(id);
  }
  if (report.handle != 0) {
    added.base = report.base;
    added.handle = report.handle;
    added.is_kept = offer_->reservation->keeps_library();
    libraries_.emplace(offer_->id, std::move(added));
    host::allow_many_descriptors();
  }
  for (auto& [id, library] : libraries_) {
    library.is_retired |= stack.is_whole && !library.is_kept && !running_->uses_image(id) && !addresses_->is_home(id) &&
                          std::ranges::find(stack.frames, id, &reload::Stack::Frame::image) == stack.frames.end();
  }
  return outcome;
}

std::optional<Outcome> Live::listen() {
  const std::optional<std::string> message = channel_.receive(sizeof(Report));
  if (!message) return std::nullopt;
  const auto report = std::make_unique<Report>();
  std::memcpy(report.get(), message->data(), message->size());
  if (report->kind == Report::Kind::started) connect(*report);
  if (report->kind == Report::Kind::started || offer_ == nullptr) return std::nullopt;

  Outcome outcome;
  if (report->kind == Report::Kind::question) {
    const reload::Stack stack = stack_of(*report);
    outcome.refusal = offer_->patch.objection_at(stack);
    offer_->is_taken = true;
    channel_.send(
        bytes_of(hot::Verdict{outcome.refusal ? 0U : 1U, offer_->patch.state_at(stack).value_or(hot::no_state)}));
    if (!outcome.refusal) return std::nullopt;
  } else if (report->kind == Report::Kind::applied) {
    outcome = commit(*report);
  } else {
    outcome.refusal = report->kind == Report::Kind::refused
                          ? offer_->patch.refusals[report->refusal]
                          : "the program cannot load the new code: " + std::string(report->text);
  }
  offer_.reset();
  return outcome;
}

}  // namespace dz::tool
