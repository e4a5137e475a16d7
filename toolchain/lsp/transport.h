// JSON-RPC on a pair of streams, framed as the language server protocol asks.
#pragma once

#include <llvm/Support/JSON.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <mutex>

namespace dz::lsp {

namespace json = llvm::json;

enum class ErrorCode : int32_t {
  parse = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  not_initialized = -32002,
  cancelled = -32800,
  request_failed = -32803,
};

// Any other llvm::Error reaches the client as `request_failed`.
class ProtocolError : public llvm::ErrorInfo<ProtocolError> {
 public:
  static inline char ID = 0;  // the name that llvm::ErrorInfo looks for

  ProtocolError(ErrorCode code, std::string text) : code(code), text_(std::move(text)) {}

  void log(llvm::raw_ostream& out) const override { out << text_; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  const ErrorCode code;

 private:
  std::string text_;
};

inline llvm::Error protocol_error(ErrorCode code, std::string text) {
  return llvm::make_error<ProtocolError>(code, std::move(text));
}

struct Message {
  std::optional<json::Value> id;  // none for a notification
  std::string method;
  json::Value params = nullptr;
  // Set if it is no valid message or has been cancelled, and must be answered with that.
  std::optional<std::pair<ErrorCode, std::string>> fault;
};

// A thread of its own reads the input, so that a cancellation overtakes the request that it is for.
class Inbox {
 public:
  // The thread may be waiting for input when the server is done, so it shares the inbox. It reads nothing after `exit`.
  static std::shared_ptr<Inbox> start(std::FILE* input);

  // Nothing if none comes in time. The end of the input is an `exit` notification.
  std::optional<Message> take(std::chrono::nanoseconds patience);
  // Whether the request that was taken last has been cancelled since.
  bool is_cancelled();

 private:
  void add(Message message);
  void cancel(const json::Value& id);

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Message> messages_;
  std::optional<json::Value> running_;
  bool is_cancelled_ = false;
};

class Outbox {
 public:
  explicit Outbox(llvm::raw_fd_ostream& output) : output_(output) {}

  bool is_broken() const { return output_.has_error(); }
  void respond(json::Value id, llvm::Expected<json::Value> result);
  void notify(llvm::StringRef method, json::Value params);
  // Its response is not waited for.
  void request(llvm::StringRef method, json::Value params);

 private:
  void send(json::Object message);

  llvm::raw_fd_ostream& output_;
  int64_t requests_ = 0;
};

// Sources and paths need not be UTF-8, and JSON must.
inline json::Value text(llvm::StringRef bytes) { return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes); }

}  // namespace dz::lsp
