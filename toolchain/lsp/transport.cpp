#include "toolchain/lsp/transport.h"

#include <llvm/Support/FormatVariadic.h>

#include <thread>

namespace dz::lsp {
namespace {

constexpr size_t max_message_bytes = size_t{1} << 28U;
constexpr size_t max_nesting = 128;  // LLVM's parser recurses

Message faulty(ErrorCode code, std::string why, json::Value id = nullptr) {
  return {std::move(id), "", nullptr, std::pair(code, std::move(why))};
}

// Of a long line only the end is kept. Nothing at the end of the input.
std::optional<std::string> read_line(std::FILE* input) {
  constexpr size_t most_kept = 1024;
  std::string line;
  for (int byte = std::getc(input); byte != '\n'; byte = std::getc(input)) {
    if (byte == EOF) return std::nullopt;
    if (line.size() == 2 * most_kept) line.erase(0, most_kept);
    line += static_cast<char>(byte);
  }
  return line;
}

bool nests_too_deeply(llvm::StringRef body) {
  size_t depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < body.size() && depth <= max_nesting; ++at) {
    const char byte = body[at];
    if (byte == '"') in_string = !in_string;
    if (in_string && byte == '\\') ++at;
    if (!in_string && (byte == '[' || byte == '{')) ++depth;
    if (!in_string && (byte == ']' || byte == '}') && depth != 0) --depth;
  }
  return depth > max_nesting;
}

// Nothing for a response.
std::optional<Message> parse(llvm::StringRef body) {
  if (nests_too_deeply(body))
    return faulty(ErrorCode::parse, llvm::formatv("the JSON nests more than {0} deep", max_nesting));
  llvm::Expected<json::Value> value = json::parse(body);
  if (!value) return faulty(ErrorCode::parse, llvm::toString(value.takeError()));
  json::Object* object = value->getAsObject();
  if (object == nullptr) return faulty(ErrorCode::invalid_request, "a message must be an object");
  if (object->get("method") == nullptr && (object->get("result") != nullptr || object->get("error") != nullptr))
    return std::nullopt;

  Message message;
  if (json::Value* id = object->get("id")) {
    if (!id->getAsInteger() && !id->getAsString())
      return faulty(ErrorCode::invalid_request, "`id` must be an integer or a string");
    message.id = std::move(*id);
  }
  const std::optional<llvm::StringRef> method = object->getString("method");
  if (!method || object->getString("jsonrpc") != "2.0") {
    return faulty(ErrorCode::invalid_request, R"(a message needs a `method`, and "2.0" as its `jsonrpc`)",
                  message.id.value_or(nullptr));
  }
  message.method = *method;
  if (json::Value* params = object->get("params")) message.params = std::move(*params);
  return message;
}

// The header is looked for anywhere in a line, so that reading recovers after a body of the wrong length.
std::optional<Message> read_message(std::FILE* input) {
  constexpr llvm::StringLiteral header = "content-length:";
  Message end{std::nullopt, "exit", nullptr, std::nullopt};
  std::optional<size_t> length;
  bool has_headers = false;
  while (true) {
    const std::optional<std::string> whole = read_line(input);
    if (!whole) return end;
    const llvm::StringRef line = llvm::StringRef(*whole).rtrim();
    if (line.empty() && has_headers) break;
    has_headers |= !line.empty();
    const size_t at = line.rfind_insensitive(header);
    size_t number = 0;
    if (at != llvm::StringRef::npos && !line.drop_front(at + header.size()).trim().getAsInteger(10, number))
      length = number;
  }
  if (!length || *length > max_message_bytes) {
    return faulty(ErrorCode::parse,
                  llvm::formatv("a message needs a `Content-Length` of at most {0}", max_message_bytes));
  }
  std::string body(*length, '\0');
  return std::fread(body.data(), 1, body.size(), input) == body.size() ? parse(body) : end;
}

}  // namespace

std::shared_ptr<Inbox> Inbox::start(std::FILE* input) {
  auto inbox = std::make_shared<Inbox>();
  std::thread([inbox, input] {
    for (bool is_over = false; !is_over;) {
      std::optional<Message> message = read_message(input);
      if (!message) continue;
      is_over = message->method == "exit" && !message->id;
      const json::Object* params = message->params.getAsObject();
      if (message->method == "$/cancelRequest" && !message->id) {
        if (params != nullptr && params->get("id") != nullptr) inbox->cancel(*params->get("id"));
      } else {
        inbox->add(std::move(*message));
      }
    }
  }).detach();
  return inbox;
}

void Inbox::add(Message message) {
  const std::scoped_lock lock(mutex_);
  messages_.push_back(std::move(message));
  arrived_.notify_one();
}

void Inbox::cancel(const json::Value& id) {
  const std::scoped_lock lock(mutex_);
  is_cancelled_ |= running_ && *running_ == id;
  for (Message& message : messages_) {
    if (message.id && *message.id == id && !message.fault)
      message.fault.emplace(ErrorCode::cancelled, "the request was cancelled");
  }
}

std::optional<Message> Inbox::take(std::chrono::nanoseconds patience) {
  std::unique_lock lock(mutex_);
  if (messages_.empty() && patience.count() > 0) arrived_.wait_for(lock, patience, [&] { return !messages_.empty(); });
  if (messages_.empty()) return std::nullopt;
  Message message = std::move(messages_.front());
  messages_.pop_front();
  running_ = message.id;
  is_cancelled_ = false;
  return message;
}

bool Inbox::is_cancelled() {
  const std::scoped_lock lock(mutex_);
  return is_cancelled_;
}

void Outbox::send(json::Object message) {
  message["jsonrpc"] = "2.0";
  std::string body;
  llvm::raw_string_ostream(body) << json::Value(std::move(message));
  output_ << "Content-Length: " << body.size() << "\r\n\r\n" << body;
  output_.flush();
}

void Outbox::respond(json::Value id, llvm::Expected<json::Value> result) {
  json::Object message;
  message["id"] = std::move(id);
  if (result) {
    message["result"] = std::move(*result);
  } else {
    const auto fail = [&](ErrorCode code, const llvm::ErrorInfoBase& error) {
      message["error"] = json::Object{{"code", static_cast<int>(code)}, {"message", text(error.message())}};
    };
    llvm::handleAllErrors(
        result.takeError(), [&](const ProtocolError& error) { fail(error.code, error); },
        [&](const llvm::ErrorInfoBase& error) { fail(ErrorCode::request_failed, error); });
  }
  send(std::move(message));
}

void Outbox::notify(llvm::StringRef method, json::Value params) {
  send(json::Object{{"method", method}, {"params", std::move(params)}});
}

void Outbox::request(llvm::StringRef method, json::Value params) {
  json::Object message{{"id", ++requests_}, {"method", method}};
  if (params.kind() != json::Value::Null) message["params"] = std::move(params);
  send(std::move(message));
}

}  // namespace dz::lsp
