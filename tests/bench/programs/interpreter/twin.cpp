// A tree-walking interpreter for a small Lisp, with shared cons cells and a map of variables for each call.

#include <charconv>
#include <cstdint>
#include <iostream>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace {

constexpr uint32_t ROUNDS = 12;

constexpr const char* SCRIPT = R"(
(def fib (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
(def range (from to) (if (< from to) (cons from (range (+ from 1) to)) nil))
(def squares (items) (if items (cons (* (head items) (head items)) (squares (tail items))) nil))
(def total (items) (if items (+ (head items) (total (tail items))) 0))
(def repeat (times size) (if times (+ (total (squares (range 0 size))) (repeat (- times 1) size)) 0))
(def main (seed) (+ (fib 23) (repeat 150 (+ 200 seed))))
)";

enum class Operator : uint8_t { Add, Subtract, Multiply, Less, Cons, Head, Tail, If };

struct Expr;
struct Builtin {
  Operator op;
  std::vector<Expr> operands;
};
struct Call {
  std::string callee;
  std::vector<Expr> arguments;
};
struct Expr {
  std::variant<std::monostate, int64_t, std::string, Builtin, Call> node;
};

struct Function {
  std::vector<std::string> parameters;
  Expr body;
};

struct Cell;
using Value = std::variant<std::monostate, int64_t, std::shared_ptr<Cell>>;
struct Cell {
  Value head;
  Value tail;
};

int64_t number(const Value& value) {
  auto* n = std::get_if<int64_t>(&value);
  return n ? *n : 0;
}

bool is_true(const Value& value) { return std::holds_alternative<std::shared_ptr<Cell>>(value) || number(value) != 0; }

std::optional<Operator> operator_named(const std::string& word) {
  if (word == "+") return Operator::Add;
  if (word == "-") return Operator::Subtract;
  if (word == "*") return Operator::Multiply;
  if (word == "<") return Operator::Less;
  if (word == "cons") return Operator::Cons;
  if (word == "head") return Operator::Head;
  if (word == "tail") return Operator::Tail;
  if (word == "if") return Operator::If;
  return std::nullopt;
}

class Reader {
 public:
  explicit Reader(std::string_view source) {
    std::string spaced;
    for (char c : source) spaced += c == '(' || c == ')' ? std::string{' ', c, ' '} : std::string{c};
    std::istringstream words(spaced);
    for (std::string token; words >> token;) tokens_.push_back(token);
  }

  bool is_done() const { return at_ == tokens_.size(); }

  std::string next() { return tokens_[at_++]; }

  bool accept(std::string_view token) {
    if (tokens_[at_] != token) return false;
    ++at_;
    return true;
  }

  Expr expression() {
    if (accept("nil")) return {};
    if (!accept("(")) {
      std::string word = next();
      int64_t value;
      if (std::from_chars(word.data(), word.data() + word.size(), value).ec == std::errc{}) return {value};
      return {std::move(word)};
    }
    std::string head = next();
    std::vector<Expr> rest;
    while (!accept(")")) rest.push_back(expression());
    if (auto op = operator_named(head)) return {Builtin{*op, std::move(rest)}};
    return {Call{std::move(head), std::move(rest)}};
  }

 private:
  std::vector<std::string> tokens_;
  size_t at_ = 0;
};

using Scope = std::unordered_map<std::string, Value>;

class Interpreter {
 public:
  explicit Interpreter(std::string_view source) {
    Reader reader(source);
    while (!reader.is_done()) {
      reader.accept("(");
      reader.accept("def");
      std::string name = reader.next();
      std::vector<std::string> parameters;
      reader.accept("(");
      while (!reader.accept(")")) parameters.push_back(reader.next());
      functions_.emplace(std::move(name), Function{std::move(parameters), reader.expression()});
      reader.accept(")");
    }
  }

  Value evaluate(const Expr& expr, const Scope& scope) const {
    if (auto* value = std::get_if<int64_t>(&expr.node)) return *value;
    if (auto* name = std::get_if<std::string>(&expr.node)) return scope.at(*name);
    if (auto* builtin = std::get_if<Builtin>(&expr.node)) return apply(builtin->op, builtin->operands, scope);
    if (auto* call = std::get_if<Call>(&expr.node)) {
      const Function& function = functions_.at(call->callee);
      Scope inner;
      for (size_t i = 0; i < call->arguments.size(); ++i) {
        inner.emplace(function.parameters[i], evaluate(call->arguments[i], scope));
      }
      return evaluate(function.body, inner);
    }
    return {};
  }

 private:
  Value apply(Operator op, const std::vector<Expr>& operands, const Scope& scope) const {
    Value first = evaluate(operands[0], scope);
    if (op == Operator::If) return evaluate(operands[is_true(first) ? 1 : 2], scope);
    if (op == Operator::Head || op == Operator::Tail) {
      auto* cell = std::get_if<std::shared_ptr<Cell>>(&first);
      if (!cell) throw std::runtime_error("not a pair");
      return op == Operator::Head ? (*cell)->head : (*cell)->tail;
    }
    Value second = evaluate(operands[1], scope);
    switch (op) {
      case Operator::Add: return number(first) + number(second);
      case Operator::Subtract: return number(first) - number(second);
      case Operator::Multiply: return number(first) * number(second);
      case Operator::Less: return int64_t(number(first) < number(second));
      default: return std::make_shared<Cell>(std::move(first), std::move(second));
    }
  }

  std::unordered_map<std::string, Function> functions_;
};

}  // namespace

int main() {
  for (uint32_t round = 0; round < ROUNDS; ++round) {
    Interpreter interpreter(SCRIPT);
    Reader reader("(main " + std::to_string(round) + ")");
    std::cout << "round " << round << ": " << number(interpreter.evaluate(reader.expression(), {})) << '\n';
  }
}
