#include "frontend/syntax/lexer.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringSwitch.h>

#include "frontend/syntax/characters.h"
#include "frontend/syntax/encoding.h"
#include "frontend/syntax/literals.h"
#include "frontend/syntax/parser.h"
#include "frontend/syntax/stray_text.h"

namespace dz::syntax {
namespace {

using enum TokenKind;

// After these, a keyword or reserved word is an ordinary name.
constexpr TokenSet makes_word_a_name{dot, colon_colon, dollar};

TokenKind kind_of_word(llvm::StringRef word) {
  return llvm::StringSwitch<TokenKind>(word)
#define DZ_KEYWORD(name, text) .Case(text, name)
#include "frontend/syntax/token_kinds.def"
      .Default(name);
}

bool is_reserved(llvm::StringRef word) {
  static constexpr std::array<llvm::StringLiteral, 6> words{"async", "await", "collect", "comptime", "where", "yield"};
  return llvm::is_contained(words, word);
}

// Remembers recent words, so that most are neither compared with the keywords nor interned under the table's lock.
class WordCache {
 public:
  struct Word {
    llvm::StringRef text;
    NameId id = NameId::none;  // only for a name
    TokenKind kind = name;
    bool is_reserved = false;
  };

  const Word& find(llvm::StringRef text, uint32_t hash, Names& names) {
    Word& word = words_[(hash * 0x9E3779B1U) >> (32 - index_bits)];  // Fibonacci hashing
    if (word.text != text) {
      const TokenKind kind = kind_of_word(text);
      word = {text, kind == name ? names.intern(text) : NameId::none, kind, is_reserved(text)};
    }
    return word;
  }

 private:
  static constexpr uint32_t index_bits = 10;

  std::array<Word, size_t{1} << index_bits> words_;
};

class Lexer {
 public:
  Lexer(const SourceFile& file, Names& names, Diagnostics& diagnostics, llvm::ArrayRef<Span> skipped)
      : text_{file.text().begin(), file.text().end(), file.base()},
        at_(text_.begin),
        skipped_(skipped),
        names_(names),
        diagnostics_(diagnostics) {}

  Tokens run(bool is_utf8) && {
    if (is_utf8) {
      result_.tokens.reserve((text_.end - text_.begin) / 3);
      if (llvm::StringRef(at_, text_.end - at_).starts_with("#!")) interpreter_line();
      while (at_ != text_.end) next();
    }
    add(end_of_file, at_);
    return std::move(result_);
  }

 private:
  struct OpenBracket {
    uint32_t token;
    uint32_t line;
  };

  // Reads one token, comment or piece of blank space.
  void next() {
    while (*at_ == ' ' || *at_ == '\t') ++at_;
    switch (*at_) {
      case '\n': new_line(); break;
      case '(': open_bracket(open_paren); break;
      case '[': open_bracket(open_square); break;
      case '{': open_block(); break;
      case ')': close_bracket(close_paren); break;
      case ']': close_bracket(close_square); break;
      case '}': close_bracket(close_brace); break;
      case ',': punctuation(comma, 1); break;
      case ';': punctuation(semicolon, 1); break;
      case '?': punctuation(question, 1); break;
      case '#': punctuation(hash, 1); break;
      case '$': punctuation(dollar, 1); break;
      case '@': punctuation(at_sign, 1); break;
      case '~': punctuation(tilde, 1); break;
      case '>': punctuation(greater, 1); break;
      case ':': one_or_two(colon, ':', colon_colon); break;
      case '+': one_or_two(plus, '=', plus_equal); break;
      case '*': one_or_two(star, '=', star_equal); break;
      case '%': one_or_two(percent, '=', percent_equal); break;
      case '=': one_or_two(equal, '=', equal_equal); break;
      case '&': one_or_two(amp, '&', amp_amp); break;
      case '|': one_or_two(pipe, '|', pipe_pipe); break;
      case '^': one_or_two(caret, '^', caret_caret); break;
      case '-': at_[1] == '>' ? punctuation(arrow, 2) : one_or_two(minus, '=', minus_equal); break;
      case '<': at_[1] == '<' ? punctuation(less_less, 2) : one_or_two(less, '=', less_equal); break;
      case '!': at_[1] == '-' && at_[2] == '>' ? punctuation(bang_arrow, 3) : one_or_two(bang, '=', bang_equal); break;
      case '.': at_[1] == '.' && at_[2] == '=' ? punctuation(dot_dot_equal, 3) : one_or_two(dot, '.', dot_dot); break;
      case '/': slash_or_comment(); break;
      case '"': quoted_literal(scan_string(text_, at_, names_, diagnostics_)); break;
      case '\'': apostrophe(); break;
      case '`': raw_string(); break;
      default:
        if (llvm::isDigit(*at_)) {
          number();
        } else if (is_ascii_name_byte(*at_)) {
          word();
        } else if (at_ != text_.end) {
          unusual_character();
        }
    }
  }

  Token& add(TokenKind kind, const char* start, uint32_t value = 0) {
    const bool follows_line_end = line_ != previous_line_ && break_ends_line(previous_, kind);
    previous_ = kind;
    previous_line_ = line_;
    return result_.tokens.emplace_back(text_.span(start, at_), value, kind, follows_line_end);
  }

  void new_line() {
    ++at_;
    ++line_;
  }

  void punctuation(TokenKind kind, size_t length) {
    at_ += length;
    add(kind, at_ - length);
  }

  void one_or_two(TokenKind one, char second, TokenKind two) {
    at_[1] == second ? punctuation(two, 2) : punctuation(one, 1);
  }

  // ---- Brackets ----

  uint32_t next_index() const { return static_cast<uint32_t>(result_.tokens.size()); }

  void open_bracket(TokenKind kind) {
    if (open_.size() == max_nesting) {
      report_deep_nesting(text_.span(at_, at_ + 1), diagnostics_);
      result_.tokens.clear();
      at_ = text_.end;
      return;
    }
    open_.push_back({next_index(), line_});
    ++at_;
    add(kind, at_ - 1, no_index);
  }

  void open_block() {
    const bool is_skipped = !skipped_.empty() && at_ == text_.begin + skipped_.front().begin;
    open_bracket(open_brace);
    if (is_skipped) at_ = text_.begin + skipped_.consume_front().end - 1;
  }

  // When the innermost open bracket is of another kind, either it was never closed or this one is stray.
  // A brace from an earlier line is trusted, so a slip in one statement does not unbalance the blocks around it.
  void close_bracket(TokenKind kind) {
    for (size_t depth = open_.size(); depth-- != 0;) {
      Token& opener = result_.tokens[open_[depth].token];
      if (closer_of(opener.kind) == kind) {
        opener.value = next_index();
        open_.truncate(depth);
        punctuation(kind, 1);
        return;
      }
      if (opener.kind == open_brace && open_[depth].line != line_) break;
    }
    punctuation(stray_closer, 1);
  }

  // An unclosed literal takes the rest of its line. Balancing the brackets that it hid avoids further errors.
  void restore_hidden_brackets(llvm::StringRef hidden) {
    const auto closes_last = [&](char closer) {
      return !open_.empty() && open_.back().line == line_ &&
             describe(closer_of(result_.tokens[open_.back().token].kind)).contains(closer);
    };
    for (const char byte : hidden) {
      if (!llvm::StringRef(")]}").contains(byte) || !closes_last(byte)) continue;
      Token& opener = result_.tokens[open_.pop_back_val().token];
      opener.value = next_index();
      add(closer_of(opener.kind), at_);
    }
    if (hidden.split(" //").first.rtrim().ends_with("{") && open_.size() < max_nesting) {
      open_.push_back({next_index(), line_});
      add(open_brace, at_, no_index);
    }
  }

  // ---- Comments ----

  void slash_or_comment() {
    if (at_[1] == '/') {
      line_comment();
    } else if (at_[1] == '*') {
      block_comment();
    } else {
      one_or_two(slash, '=', slash_equal);
    }
  }

  void line_comment() {
    const char* const start = at_;
    at_ += llvm::StringRef(at_, text_.end - at_).split('\n').first.size();
    const bool is_documentation = start[2] == '/' && start[3] != '/';
    result_.comments.push_back(
        {text_.span(start, at_), is_documentation ? Comment::Form::documentation : Comment::Form::line});
  }

  // The first line of a script.
  void interpreter_line() {
    line_comment();
    result_.comments.back().form = Comment::Form::line;
  }

  void block_comment() {
    const char* const start = at_;
    size_t depth = 0;
    do {
      if (at_ == text_.end) {
        diagnostics_.error(Code::UnclosedComment, text_.span(start, start + 2), "this comment is never closed")
            .note("block comments nest: each `/*` needs its own `*/`");
        result_.is_cut_short = true;
        break;
      }
      const bool opens = at_[0] == '/' && at_[1] == '*';
      const bool closes = at_[0] == '*' && at_[1] == '/';
      if (opens) ++depth;
      if (closes) --depth;
      at_ += opens || closes ? 2 : 1;
    } while (depth != 0);
    result_.comments.push_back({text_.span(start, at_), Comment::Form::block});
  }

  // ---- Literals ----

  void add_literal(const ScannedLiteral& scanned) {
    const char* const start = std::exchange(at_, scanned.end);
    add(literal, start, static_cast<uint32_t>(result_.literals.size()));
    result_.literals.push_back(scanned.payload);
  }

  void quoted_literal(const ScannedLiteral& scanned) {
    const llvm::StringRef text(at_, scanned.end - at_);
    if (scanned.is_closed) {
      add_literal(scanned);
      return;
    }
    add(invalid, std::exchange(at_, scanned.end));
    restore_hidden_brackets(text);
  }

  // Rust's `'a`, read as a character literal, would take the brackets after it along.
  void apostrophe() {
    static constexpr TokenSet before_lifetime{amp, less, kw_break, kw_continue};
    const char* end = at_ + 1;
    while (is_ascii_name_byte(*end)) ++end;
    const bool is_word = end != at_ + 1 && *end != '\'' && !llvm::isDigit(at_[1]);
    const bool is_label = is_word && *end == ':' && line_ != previous_line_;
    const bool is_repeat = lifetime_line_ == line_;
    if (!is_word || !(is_label || is_repeat || before_lifetime.contains(previous_))) {
      quoted_literal(scan_character(text_, at_, diagnostics_));
      return;
    }
    if (!is_repeat) report_lifetime(text_.span(at_, end), is_label || is_keyword(previous_), diagnostics_);
    lifetime_line_ = line_;
    add(invalid, std::exchange(at_, end));
  }

  void raw_string() {
    const ScannedLiteral scanned = scan_raw_string(text_, at_, names_, diagnostics_);
    result_.is_cut_short = !scanned.is_closed;
    add_literal(scanned);
  }

  void number() {
    if (previous_ != dot) {
      add_literal(scan_number(text_, at_, diagnostics_));
      return;
    }
    const char* const start = at_;
    while (llvm::isDigit(*at_)) ++at_;
    uint32_t index = 0;
    if (llvm::StringRef(start, at_ - start).getAsInteger(10, index)) index = UINT32_MAX;
    add(tuple_index, start, index);
  }

  // ---- Names ----

  void word() {
    const char* const start = at_;
    const char* end = start;
    uint32_t word_hash = 0;
    for (; is_ascii_name_byte(*end); ++end) word_hash = (word_hash * 31) + static_cast<unsigned char>(*end);
    if (!is_ascii(*end)) {
      unicode_word();
      return;
    }
    at_ = end;
    add_word(start, words_.find({start, static_cast<size_t>(end - start)}, word_hash, names_));
  }

  // An invisible character is left out of the word, which is then what its reader sees.
  void unicode_word() {
    const char* const start = at_;
    llvm::SmallString<32> visible;
    while (!is_ascii(*at_) || is_ascii_name_byte(*at_)) {
      const Character character = decode_character(at_);
      if (is_invisible(character.code_point)) {
        if (is_blank(character.code_point)) break;
        skip_invisible();
        continue;
      }
      if (!continues_name(character.code_point)) break;
      visible.append(at_, at_ + character.bytes);
      at_ += character.bytes;
    }
    add_word(start, {visible, names_.intern(visible), kind_of_word(visible), is_reserved(visible)});
  }

  void add_word(const char* start, const WordCache::Word& word) {
    if (!makes_word_a_name.contains(previous_) || word.kind == discard) {
      add(word.kind, start, index_of(word.id)).is_reserved_word = word.is_reserved;
    } else {
      add(name, start, index_of(word.kind == name ? word.id : names_.intern(word.text)));
    }
  }

  void unusual_character() {
    const Character character = decode_character(at_);
    if (is_invisible(character.code_point)) {
      skip_invisible();
    } else if (starts_name(character.code_point)) {
      unicode_word();
    } else {
      const char* const start = std::exchange(at_, at_ + character.bytes);
      // One report a line is enough: typographic quotes, for one, come in pairs.
      if (std::exchange(stray_line_, line_) != line_) {
        report_stray_character(text_, start, diagnostics_);
      }
      add(invalid, start);
    }
  }

  // A run of one character is one error.
  void skip_invisible() {
    const char* const start = at_;
    const Character character = decode_character(at_);
    while (at_ != text_.end && decode_character(at_).code_point == character.code_point) at_ += character.bytes;
    report_invisible_character(text_.span(start, at_), character.code_point, diagnostics_);
  }

  const SourceText text_;
  const char* at_;
  llvm::ArrayRef<Span> skipped_;
  Names& names_;
  Diagnostics& diagnostics_;
  Tokens result_;
  WordCache words_;
  llvm::SmallVector<OpenBracket, 32> open_;
  TokenKind previous_ = end_of_file;
  uint32_t line_ = 1;  // counts only the line breaks between tokens
  uint32_t previous_line_ = 1;
  uint32_t stray_line_ = 0;
  uint32_t lifetime_line_ = 0;
};

}  // namespace

Tokens lex(const SourceFile& file, Names& names, Diagnostics& diagnostics, llvm::ArrayRef<Span> skipped) {
  return Lexer(file, names, diagnostics, skipped).run(check_encoding(file, Code::BadEncoding, diagnostics));
}

bool is_name(llvm::StringRef text) {
  if (text.empty() || find_invalid_utf8(text) != llvm::StringRef::npos) return false;
  for (const char* at = text.begin(); at != text.end();) {
    const Character character = decode_character(at);
    const bool fits = at == text.begin() ? starts_name(character.code_point) : continues_name(character.code_point);
    if (!fits || is_invisible(character.code_point)) return false;
    at += character.bytes;
  }
  return kind_of_word(text) == TokenKind::name && !is_reserved(text);
}

TokenKind kind_of_spelling(llvm::StringRef text) {
  return llvm::StringSwitch<TokenKind>(text)
#define DZ_PUNCTUATION(name, text) .Case(text, TokenKind::name)
#include "frontend/syntax/token_kinds.def"
      .Default(kind_of_word(text));
}

void report_deep_nesting(Span span, Diagnostics& diagnostics) {
  diagnostics.error(Code::NestingTooDeep, span, "this is nested more than {0} levels deep", max_nesting)
      .help("move the inner part into a function, a type or a `let` of its own");
}

}  // namespace dz::syntax
