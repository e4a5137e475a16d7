// The parser's place among the tokens: line ends, bracket groups, the depth limits and recovery from errors.
#pragma once

#include <llvm/ADT/Twine.h>

#include "frontend/base/diagnostics.h"
#include "frontend/syntax/token.h"

namespace dz::syntax {

// After an error that leaves it lost, the cursor is *recovering*: it reports nothing more until the enclosing list of
// statements or declarations has skipped to its next entry.
class Cursor {
 public:
  // How much of each limit the code around an expansion has used.
  struct Depth {
    uint32_t nesting;
    uint32_t links;
  };

  Cursor(const SourceFile& file, Tokens& tokens, Diagnostics& diagnostics, Depth outer = {0, 0});

  // ---- Reading ----

  // `line_end` while an unpassed line break stands before the current token and line breaks matter.
  TokenKind kind() const { return kind_; }
  bool at(TokenKind kind) const { return kind_ == kind; }
  bool at(TokenSet kinds) const { return kinds.contains(kind_); }
  bool at_word(NameId word) const { return at(TokenKind::name) && token().value == index_of(word); }

  // These look past line breaks.
  const Token& token() const { return tokens_[position_]; }
  const Token& token_at(size_t index) const { return tokens_[std::min(index, tokens_.size() - 1)]; }
  const Token& ahead(uint32_t count) const { return token_at(position_ + count); }
  // As `kind()` will be at that token.
  TokenKind kind_at(size_t index) const {
    const Token& token = token_at(index);
    return token.follows_line_end && context_.lines_matter ? TokenKind::line_end : token.kind;
  }
  TokenKind next_kind() const { return kind_at(position_ + 1); }
  // Whether the token at `index`, which is not the first, touches the one before it.
  bool is_joined_at(size_t index) const {
    if (index > last_) return false;
    return is_expansion() ? origins_[index].is_joined : tokens_[index].span.begin == tokens_[index - 1].span.end;
  }
  bool is_joined(uint32_t count, TokenKind kind) const {
    return ahead(count).kind == kind && is_joined_at(position_ + count);
  }
  llvm::StringRef spelling_at(size_t index) const {
    return is_expansion() ? origins_[std::min<size_t>(index, last_)].text : text_of(token_at(index).span);
  }
  // As it was written, or with a space between the tokens that a template has brought together.
  std::string spelling_of(TokenRange range) const;
  uint32_t position() const { return position_; }

  // Not at `line_end` or `end_of_file`.
  Span advance() {
    const Span span = token().span;
    move_to(position_ + 1);
    return span;
  }
  bool eat(TokenKind kind) {
    if (!at(kind)) return false;
    advance();
    return true;
  }
  bool eat_word(NameId word) { return at_word(word) && eat(TokenKind::name); }
  bool expect(TokenKind kind) {
    if (eat(kind)) return true;
    expected(Code::ExpectedToken, describe(kind));
    return false;
  }
  void pass_line_break() { kind_ = token().kind; }
  // Whether the next token is of this kind, on this line or a later one. If so, it becomes current.
  bool reach(TokenKind kind) {
    if (token().kind != kind) return false;
    pass_line_break();
    return true;
  }
  void seek(uint32_t index) {
    move_to(index);
    pass_line_break();
  }
  // One token, or a whole group.
  void skip();
  // The same, for tokens that no rule will read: every bracket among them that has no partner is reported.
  void skip_unparsed();

  uint32_t begin() const { return token().span.begin; }
  // From `begin` to the end of the last token read. What ends in a template's token has that token's span.
  Span span_from(uint32_t begin) const {
    if (position_ == 0) return {begin, begin};
    const Span last = tokens_[position_ - 1].span;
    return mark_at(position_ - 1) == MarkId::none ? Span{begin, std::max(begin, last.end)} : last;
  }
  llvm::StringRef text_of(Span span) const {
    return file_.text().slice(span.begin - file_.base(), span.end - file_.base());
  }
  bool at_first_column() const { return begin() == file_.base() || text_of({begin() - 1, begin()}) == "\n"; }
  const Payload& literal() const { return literals_[token().value]; }

  void give_role(Role role) { give_role(position_, role); }
  void give_role(uint32_t index, Role role) { tokens_[index].roles |= static_cast<uint8_t>(role); }

  // ---- Tokens that a macro has moved ----

  bool is_expansion() const { return !origins_.empty(); }
  MarkId mark_at(uint32_t index) const { return is_expansion() ? origins_[index].mark : MarkId::none; }
  bool may_start_entry() const { return is_expansion() && origins_[position_].may_start_entry; }
  void note_alias(uint32_t index, NameId alias) { origins_[index].alias = alias; }

  // ---- Context ----

  struct Context {
    bool lines_matter = true;
    bool in_head = false;  // a `{` here starts a block, not a struct literal
  };
  enum class Contents : uint8_t { list, lines };
  struct Group {
    uint32_t opener;
    Context outer;
  };

  // At an opening bracket.
  Group open(Contents contents);
  // Reports and skips whatever is left of the group. `wanted` is what else could have come, as in "`,`".
  void close(const Group& group, llvm::StringRef wanted = {});

  // Takes effect at the next token.
  bool set_lines_matter(bool lines_matter) { return std::exchange(context_.lines_matter, lines_matter); }
  bool in_head() const { return context_.in_head; }
  bool set_in_head(bool in_head) { return std::exchange(context_.in_head, in_head); }
  // Whether the last token read closed a block or the body of a declaration.
  bool after_block() const { return position_ == after_block_; }

  void end_block() { after_block_ = position_; }

  // The innermost statement or declaration that is being read.
  struct Entry {
    enum class Of : uint8_t { file, block, type, switch_ };

    uint32_t start;
    Of of;
  };
  Entry entry() const { return entry_; }
  void set_entry(Entry entry) { entry_ = entry; }

  // For a `<`: the index of the `>` that would close it as type arguments, or `no_index`. Linear over a whole file.
  uint32_t find_closing_angle();
  void rule_out_type_arguments(uint32_t opener) { tokens_[opener].value = no_index; }

  // ---- Errors ----

  // The parser knows how to go on, unless it has met a habit from another language, which is explained instead.
  Diagnostic& report(Code code, Span span, const llvm::Twine& message);
  // The parser is lost, and starts recovering.
  Diagnostic& fail(Code code, Span span, const llvm::Twine& message);
  // Fails with "expected `what`, found ...".
  Diagnostic& expected(Code code, const llvm::Twine& what);

  // Whether the last error was one that the rest of the enclosing body would only repeat. Asking resets it.
  bool spoils_body() { return std::exchange(spoils_body_, false); }
  uint32_t fault_count() const { return faults_; }
  bool is_recovering() const { return is_recovering_; }
  bool set_recovering(bool is_recovering) { return std::exchange(is_recovering_, is_recovering); }
  // A depth limit was passed, and the cursor stays at the end. In an expansion, reporting it is left to the caller.
  bool has_stopped() const { return has_stopped_; }

  // ---- Speculation: nothing is reported between these two calls ----

  struct Attempt {
    uint32_t position;
    uint32_t faults;
    bool was_recovering;
  };
  Attempt begin_attempt();
  // Whether it met no error. If it did, the cursor is back where it began.
  bool end_attempt(const Attempt& attempt);

  // ---- Depth ----

  Depth depth() const { return {nesting_, outer_links_ + longest_chain_}; }

  // One level of recursion that no bracket accounts for.
  class Nested {
   public:
    explicit Nested(Cursor& cursor) : cursor_(cursor) { cursor_.enter(); }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --cursor_.nesting_; }

   private:
    Cursor& cursor_;
  };

  // A loop that wraps what it has read in one more node for each link, so deepening the tree without recursing.
  class Chain {
   public:
    explicit Chain(Cursor& cursor) : cursor_(cursor), outer_links_(std::exchange(cursor.links_, 0)) {}
    Chain(const Chain&) = delete;
    Chain& operator=(const Chain&) = delete;
    ~Chain() { cursor_.links_ = std::max(cursor_.links_, outer_links_); }

    // `at` is the offset that an error would point to.
    void link(uint32_t at) { cursor_.add_link(at); }

   private:
    Cursor& cursor_;
    uint32_t outer_links_;
  };

 private:
  void move_to(uint32_t position) {
    position_ = std::min(has_stopped_ ? last_ : position, last_);
    kind_ = token().follows_line_end && context_.lines_matter ? TokenKind::line_end : token().kind;
  }
  void report_if_unclosed();
  Span misaligned_brace() const;
  void enter();
  void add_link(uint32_t at);
  void stop();

  const SourceFile& file_;
  Diagnostics& diagnostics_;
  Diagnostics unreported_;  // holds the last error that was held back, for its caller to finish
  llvm::MutableArrayRef<Token> tokens_;
  llvm::MutableArrayRef<Origin> origins_;
  llvm::ArrayRef<Payload> literals_;
  uint32_t last_;
  uint32_t position_ = 0;
  uint32_t after_block_ = no_index;
  uint32_t nesting_;
  uint32_t outer_links_;
  uint32_t longest_chain_ = 0;
  uint32_t links_ = 0;   // on the longest path down from the innermost Chain
  uint32_t faults_ = 0;  // errors met, whether reported or not
  uint32_t attempts_ = 0;
  TokenKind kind_ = TokenKind::end_of_file;
  Context context_;
  Entry entry_{0, Entry::Of::block};
  bool is_cut_short_;
  bool is_recovering_ = false;
  bool has_stopped_ = false;
  bool spoils_body_ = false;
};

}  // namespace dz::syntax
