// One thread does everything, most urgent first: messages, the diagnostics of the documents that were just edited, the
// rest of the checks in short steps, and a look at the disk. The frontend borrows other threads within each.
#include "toolchain/lsp/server.h"

#include <llvm/Support/BuryPointer.h>

#include "toolchain/host/resources.h"
#include "toolchain/lsp/requests.h"

namespace dz::lsp {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// The rest of the program is not checked between the keys of a word.
constexpr Clock::duration pause_in_typing = 150ms;
// Not every editor watches files, and no notification comes from some file systems.
constexpr Clock::duration shortest_between_looks = 1s;
constexpr size_t most_diagnostics_in_file = 1000;

bool is_set(const json::Object& params, std::initializer_list<llvm::StringRef> keys) {
  const json::Object* holder = params.getObject("capabilities");
  for (const llvm::StringRef key : llvm::ArrayRef(keys).drop_back())
    holder = holder == nullptr ? nullptr : holder->getObject(key);
  return holder != nullptr && holder->getBoolean(llvm::ArrayRef(keys).back()).value_or(false);
}

Client client_of(const json::Object& params) {
  return {.takes_snippets = is_set(params, {"textDocument", "completion", "completionItem", "snippetSupport"}),
          .nests_symbols = is_set(params, {"textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"}),
          .watches_files = is_set(params, {"workspace", "didChangeWatchedFiles", "dynamicRegistration"}),
          .refreshes_tokens = is_set(params, {"workspace", "semanticTokens", "refreshSupport"}),
          .refreshes_hints = is_set(params, {"workspace", "inlayHint", "refreshSupport"})};
}

std::vector<llvm::StringRef> uris_in(const json::Array* folders) {
  std::vector<llvm::StringRef> uris;
  if (folders == nullptr) return uris;
  for (const json::Value& folder : *folders) {
    const json::Object* object = folder.getAsObject();
    if (const auto uri = object == nullptr ? std::nullopt : object->getString("uri")) uris.push_back(*uri);
  }
  return uris;
}

llvm::Error read_options(const json::Object* options, Surroundings& around) {
  if (options == nullptr) return llvm::Error::success();
  if (const std::optional<llvm::StringRef> mode = options->getString("mode"); mode && !mode->empty()) {
    const auto* const found = llvm::find(tool::mode_names, *mode);
    if (found == tool::mode_names.end()) return invalid_params("`debug`, `release` or `shipping` as the `mode`");
    around.mode = static_cast<tool::Mode>(found - tool::mode_names.begin());
  }
  around.target = options->getString("target").value_or("");
  json::Path::Root root;
  const json::Value* flags = options->get("flags");
  if (flags != nullptr && !fromJSON(*flags, around.flags, root))
    return invalid_params("a list of strings as the `flags`");
  return llvm::Error::success();
}

void watch_files(Outbox& outbox) {
  const json::Array watchers{json::Object{{"globPattern", "**/*.dz"}},
                             json::Object{{"globPattern", "**/dazzle.{toml,lock}"}}};
  json::Object registration{{"id", "files"},
                            {"method", "workspace/didChangeWatchedFiles"},
                            {"registerOptions", json::Object{{"watchers", json::Array(watchers)}}}};
  outbox.request("client/registerCapability", json::Object{{"registrations", json::Array{std::move(registration)}}});
}

class Server {
 public:
  Server(const host::Environment& environment, tool::Install install, std::FILE* input, llvm::raw_fd_ostream& output)
      : inbox_(Inbox::start(input)), outbox_(output), workspace_(environment, std::move(install)) {}

  int run() {
    while (!outbox_.is_broken()) {
      std::optional<Message> message = inbox_->take(next_task() - Clock::now());
      if (!message) {
        do_task();
      } else if (message->id) {
        outbox_.respond(*message->id, answer_request(*message));
      } else if (message->method == "exit") {
        break;
      } else if (state_ == State::running) {
        take_notification(*message);
      }
    }
    return state_ == State::shut_down ? 0 : 1;
  }

 private:
  enum class State : uint8_t { starting, running, shut_down };

  Documents& documents() { return workspace_.around.documents; }

  // ---- Between messages ----

  Clock::time_point next_task() const {
    if (state_ != State::running) return Clock::now() + 1h;
    if (!edited_.empty() || has_news_) return {};
    return workspace_.has_work() ? std::min(next_look_, quiet_from_) : next_look_;
  }

  void do_task() {
    if (state_ != State::running) return;
    const Clock::time_point start = Clock::now();
    if (!edited_.empty() || has_news_) {
      catch_up();
    } else if (start >= next_look_) {
      workspace_.look_at_disk(/*is_told=*/false);
      constexpr int rest_per_look = 50;
      next_look_ = Clock::now() + std::max(shortest_between_looks, rest_per_look * (Clock::now() - start));
      catch_up();
    } else if (workspace_.has_work()) {
      work();
    }
    publish();
  }

  void work() {
    workspace_.work();
    if (workspace_.has_work() || !workspace_.take_redeclared()) return;
    refresh_views();
    host::release_free_memory();  // that of the declarations which were replaced
  }

  void catch_up() {
    has_news_ = false;
    workspace_.catch_up();
  }

  // An edit to one file can change the colours and the hints of another.
  void refresh_views() {
    if (client_.refreshes_tokens) outbox_.request("workspace/semanticTokens/refresh", nullptr);
    if (client_.refreshes_hints) outbox_.request("workspace/inlayHint/refresh", nullptr);
  }

  // An edited document is always told, so that the editor knows which version its diagnostics are of.
  void publish() {
    const Paths edited = std::exchange(edited_, {});
    for (const std::string& path : edited) {
      if (OpenProject* owner = workspace_.owner_of(path)) owner->check(path);
      publish(path, documents().version(path).has_value());
    }
    for (const std::string& path : workspace_.take_changed()) {
      if (!edited.contains(path)) publish(path, false);
    }
  }

  void publish(const std::string& path, bool even_if_same) {
    json::Array diagnostics;
    std::map<const Sources*, Encoder> encoders;
    if (const OpenProject* owner = workspace_.owner_of(path)) {
      owner->for_each_diagnostic(path, [&](const Diagnostic& diagnostic, const Sources& sources) {
        if (diagnostics.size() == most_diagnostics_in_file) return;
        diagnostics.push_back(
            encoders.try_emplace(&sources, sources, documents()).first->second.diagnostic(diagnostic));
      });
    }
    const auto shown = published_.find(path);
    if (!even_if_same && (shown == published_.end() ? diagnostics.empty() : shown->second == diagnostics)) return;
    published_[path] = diagnostics;
    json::Object params{{"uri", documents().uri_of(path)}, {"diagnostics", std::move(diagnostics)}};
    if (const std::optional<int64_t> version = documents().version(path)) params["version"] = *version;
    outbox_.notify("textDocument/publishDiagnostics", std::move(params));
  }

  // ---- Requests ----

  Answer answer_request(const Message& message) {
    if (message.fault) return protocol_error(message.fault->first, message.fault->second);
    if (state_ == State::shut_down) return protocol_error(ErrorCode::invalid_request, "the server has been shut down");
    const json::Object none;
    const json::Object& params = message.params.getAsObject() != nullptr ? *message.params.getAsObject() : none;
    if (message.method == "initialize") return initialize(params);
    if (state_ == State::starting) return protocol_error(ErrorCode::not_initialized, "`initialize` must come first");
    if (message.method == "shutdown") {
      state_ = State::shut_down;
      return nullptr;
    }
    if (message.method == "dazzle/settle") return settle();

    // A rename must not miss a file that was written a moment ago.
    if (message.method == "textDocument/rename") workspace_.look_at_disk(/*is_told=*/false);
    workspace_.catch_up();
    has_news_ = true;  // of the projects that it may load
    Answer result = answer(message.method, {workspace_, client_, params});
    if (result && inbox_->is_cancelled()) return protocol_error(ErrorCode::cancelled, "the request was cancelled");
    return result;
  }

  Answer initialize(const json::Object& params) {
    if (state_ != State::starting)
      return protocol_error(ErrorCode::invalid_request, "the server is initialized already");
    if (llvm::Error error = read_options(params.getObject("initializationOptions"), workspace_.around)) return error;
    client_ = client_of(params);
    std::vector<llvm::StringRef> folders = uris_in(params.getArray("workspaceFolders"));
    if (const auto root = params.getString("rootUri"); root && folders.empty()) folders.push_back(*root);
    for (const llvm::StringRef folder : folders) workspace_.add_folder(folder);
    state_ = State::running;
    has_news_ = true;
    next_look_ = Clock::now() + shortest_between_looks;
    return json::Object{{"capabilities", capabilities()},
                        {"serverInfo", json::Object{{"name", "dz"}, {"version", tool::dz_version}}}};
  }

  // Answers once every diagnostic is published.
  Answer settle() {
    workspace_.look_at_disk(/*is_told=*/false);
    catch_up();
    while (workspace_.has_work()) {
      if (inbox_->is_cancelled()) return protocol_error(ErrorCode::cancelled, "the request was cancelled");
      work();
    }
    publish();
    return nullptr;
  }

  // ---- Notifications ----

  // One that is malformed has no response to say so in.
  void take_notification(const Message& message) {
    constexpr int error_message = 1;
    const json::Object none;
    const json::Object& params = message.params.getAsObject() != nullptr ? *message.params.getAsObject() : none;
    if (llvm::Error error = apply(message.method, params)) {
      outbox_.notify("window/logMessage",
                     json::Object{{"type", error_message},
                                  {"message", text(message.method + ": " + llvm::toString(std::move(error)))}});
    }
  }

  llvm::Error apply(llvm::StringRef method, const json::Object& params) {
    if (method == "textDocument/didOpen") return open(params);
    if (method == "textDocument/didChange") return change(params);
    if (method == "textDocument/didClose") return close(params);
    if (method == "initialized" && client_.watches_files) watch_files(outbox_);
    if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_.look_at_disk(/*is_told=*/true);
      has_news_ = true;
    }
    if (const json::Object* event = params.getObject("event");
        event != nullptr && method == "workspace/didChangeWorkspaceFolders") {
      for (const llvm::StringRef uri : uris_in(event->getArray("removed"))) workspace_.remove_folder(uri);
      for (const llvm::StringRef uri : uris_in(event->getArray("added"))) workspace_.add_folder(uri);
      has_news_ = true;
    }
    return llvm::Error::success();
  }

  void note_change(const std::string& path) {
    workspace_.note_change(path);
    edited_.insert(path);
  }

  llvm::Error open(const json::Object& params) {
    llvm::Expected<std::string> path = document_of(params);
    if (!path) return path.takeError();
    const json::Object& document = *params.getObject("textDocument");
    const std::optional<llvm::StringRef> contents = document.getString("text");
    if (!contents) return invalid_params("a `text`");
    documents().open(*path, document.getString("uri")->str(), contents->str(),
                     document.getInteger("version").value_or(0));
    note_change(*path);
    return llvm::Error::success();
  }

  llvm::Error change(const json::Object& params) {
    llvm::Expected<std::string> path = document_of(params);
    if (!path) return path.takeError();
    const json::Array* changes = params.getArray("contentChanges");
    if (changes == nullptr || documents().text(*path) == nullptr)
      return invalid_params("`contentChanges` of an open document");
    const auto is_valid = [](const json::Value& value) {
      const json::Object* each = value.getAsObject();
      return each != nullptr && each->getString("text") &&
             (each->getObject("range") == nullptr || decode_range(each->get("range")));
    };
    if (!llvm::all_of(*changes, is_valid))
      return invalid_params("a `text`, and a valid `range` or none, in each change");
    for (const json::Value& each : *changes) {
      documents().replace(*path, decode_range(each.getAsObject()->get("range")),
                          *each.getAsObject()->getString("text"));
    }
    if (const auto version = params.getObject("textDocument")->getInteger("version"))
      documents().set_version(*path, *version);
    note_change(*path);
    quiet_from_ = Clock::now() + pause_in_typing;
    return llvm::Error::success();
  }

  llvm::Error close(const json::Object& params) {
    llvm::Expected<std::string> path = document_of(params);
    if (!path) return path.takeError();
    documents().close(*path);
    note_change(*path);
    return llvm::Error::success();
  }

  std::shared_ptr<Inbox> inbox_;
  Outbox outbox_;
  State state_ = State::starting;
  Client client_;
  Workspace workspace_;

  Paths edited_;           // since their diagnostics were published
  bool has_news_ = false;  // that the workspace has not caught up with
  Clock::time_point quiet_from_;
  Clock::time_point next_look_;
  std::map<std::string, json::Array> published_;
};

}  // namespace

int serve(const host::Environment& environment, tool::Install install) {
  auto server = std::make_unique<Server>(environment, std::move(install), stdin, llvm::outs());
  const int status = server->run();
  llvm::BuryPointer(std::move(server));  // the system takes its memory back faster than destructors do
  return status;
}

int serve(const host::Environment& environment, tool::Install install, std::FILE* input, llvm::raw_fd_ostream& output) {
  return Server(environment, std::move(install), input, output).run();
}

}  // namespace dz::lsp
