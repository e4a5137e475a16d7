#include "tests/fuzz/mutate.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/syntax/parser.h"

namespace dz::fuzz {
namespace {

using syntax::NodeKind;

// Parts of one sort can stand in for each other.
enum class Sort : uint8_t { name, expression, type, statement, member, item, other };
constexpr size_t sort_count = 7;

// What a part can become, divided by ` | `. A `%` is the part itself, and `%n`, `%e`, `%t`, `%s`, `%m` and `%i` are any
// name, expression, type, statement, member and item.
// NOLINTBEGIN(bugprone-suspicious-missing-comma): each entry spans several lines
constexpr llvm::StringRef forms_of[sort_count] = {
    "%n | %n | %n | %n | %n | %n | self | Self | _ | main | drop | clone | len | ptr | get | next | push | u8 | "
    "i64 | f32 | bool | char | str | String | List | Box | Rc | Drop | Clone | Format | Eq | Iterator | Send | "
    "int | é",

    "%e | %e | %e | %e | %e | %e | &% | &mut % | (%) | %^ | -% | !% | ~% | [%] | [%, %e] | (%, %e) | (%, %).0 | { % } "
    "| "
    "{ %s; % } | unsafe { % } | if true { % } else { %e } | if %e { % } else { return } | switch %e { default { % } } "
    "| "
    "switch % { case %e { %e } default { %e } } | if let v = % { v } else { %e } | fn() { % } | fn(v) { return % } | "
    "(fn() -> %t { return % })() | %.clone() | %.%n | %.%n() | %.%n(%e) | %.%n<%t>() | %() | %(%e) | %n(%) | %n(..%) | "
    "%[0] | "
    "%[%e] | %[..] | %[%e..] | %.len | %.ptr | %.0 | % as %t | (% or %e) | (% or return) | (% or { e -> %s }) | "
    "(% or unreachable) | (% or ignore) | (% or break) | % + %e | % == %e | % < %e | % && %e | % << %e | % / %e | "
    "(%..%e) | "
    "Box(%) | Rc(%) | String(%) | format!(\"{}\", %) | %t{} | %t{ % } | %t{ %n: % } | %t() | %t::%n | .%n | .%n{ % } | "
    "sizeof(%t) | error(\"x\") | error(%, \"x\") | join!(%, %e) | spawn!(%) | panic!(\"x\") | #expr_text(%) | "
    "#location | "
    "#function | #placement | none | null | self | unreachable | true | [] | {} | 0 | -1 | 255 | 0.0 | 1e400 | "
    "18446744073709551615 | -9223372036854775808 | 'é' | b\"ab\" | \"\" | \"\\0\\u{10FFFF}\"",

    "%t | %t | %t | %t | %t | &% | &mut % | ^% | ^mut % | own ^% | const &% | %? | (%)? | [2]% | [0]% | [%e]% | &[]% | "
    "&mut []% | "
    "(%, %t) | fn(%) | fn() -> % | fn() !-> % | view fn(%) -> %t | List<%> | Box<%> | Rc<%> | Weak<%> | HashMap<%, %t> "
    "| "
    "Mutex<%> | %<%t> | %::%n | ..% | Self | &str | ^cstr | String | u8 | u64 | f32 | bool | char | &Format | "
    "Box<Format>",

    " | %s | %s | %s\n% | %\n%s | %\n% | %i\n% | defer % | defer { % } | { % } | unsafe { % } | loop { % } | while %e "
    "{ % } | "
    "for v in 0..2 { % } | for &mut v in %e { % } | for v, w in %e { % } | if true { % } | if %e { % } else { %s } | "
    "outer: loop { %; break outer } | let f = fn() { % } | (fn() { % })() | #if DEBUG { % } | fn inner() { % } | "
    "%\nreturn | %\nreturn %e | %\nbreak | %\ncontinue | %\nlet %n = %e | %\nlet mut %n: %t | %\nlet %n: %t = %e | "
    "%\nlet (%n, _) = %e | %\n%e = %e | %\n%e += %e | %\n%e | %\nprintln!(\"{}\", %e) | %\nconst %n = %e | %\ntype %n "
    "= %t",

    " | %m | %\n%m | %\n% | pub % | virtual % | override % | unsafe % | #[inline] % | #[align(64)] % | #[deprecated] % "
    "| "
    "#if DEBUG { % } | %\npub %n: %t | %\npub %n: %t = %e | %\nconst %n = %e | %\ntie @%n = %n | %\ntype %n = %t | "
    "%\nfn %n<T>(&self, v: T) -> %t { return %e } | %\n%n() { %s }",

    " | %i | %\n%i | %\n%i | %\n% | pub % | view % | unsafe % | extern % | #[inline] % | #[packed] % | #[test] % | "
    "#[export] % | "
    "#[export(c)] % | #[main_thread] % | #[thread_local] % | #[derive(Eq, Ord, Hash, Clone, Format)] % | fn outer() { "
    "% } | "
    "fn outer<T>() { % } | %\nconst %n: %t = %e | %\nstatic %n: %t = %e | %\ntype %n = %t | %\nimpl %n for %t { %m } | "
    "%\nimpl<T> %n for T { %m } | %\nimpl Drop for %t { fn drop(&mut self) { %s } } | %\nstruct Made : %n { %m } | "
    "%\ntrait Made : %n { %m } | %\nunion Made { %n, Other { v: %t } } | %\nenum Made : %t { A = %e, B } | "
    "%\nfn made(v: %t = %e) -> %t { return v } | %\nfn made<view T: %n = %t>(v: T) { %s } | %\nimport std::{%n}",

    " | % % | mut % | & % | pub % | view % | ref % | own % | const % | % in %n | % kills %n | % sends %n to %n | %@%n "
    "| %[*] | "
    "%.%n | %<T> | %<%t> | % : %n | % = %e | %, %n: %t | %, %e | % -> %t | % !-> %t | %\n | \n% | \n\n% | %; | %, | %? "
    "| "
    "/* c */% | %/* c\n d */ | % // c\n | \n/// d\n% | $%n | $%n: expr | $%n: [,]%n | $( % )? | #for v in $%n { % } | "
    "#if $%n { % } | %n!(%) | #%n % | (%) | { % } | [%] | < | > | >> | = | . | :: | .. | ^ | ! | - | # | $ | or | else",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

bool is_between(NodeKind kind, NodeKind first, NodeKind last) { return kind >= first && kind <= last; }

// The parts of a text, by sort.
class Parts {
 public:
  explicit Parts(llvm::StringRef text) : text_(text) {
    Sources sources;
    Names names;
    Diagnostics ignored;
    const SourceFile& file = sources[sources.add({}, text.str())];
    const syntax::ParsedFile parsed = syntax::parse_with_tokens(sources, FileId{0}, names, ignored);
    const auto slice = [&](Span span) {
      return text.slice(file.offset_on_disk(span.begin), file.offset_on_disk(span.end));
    };
    for (const syntax::Token& token : parsed.tokens.tokens) {
      add(token.kind == syntax::TokenKind::name ? Sort::name : Sort::other, slice(token.span));
    }
    for (uint32_t i = 0; i < parsed.tree.size(); ++i) {
      const syntax::Node& node = parsed.tree[syntax::NodeId{i}];
      if (node.span.valid()) add_node(node.payload.kind(), slice(node.span));
      if (!node.payload.is<syntax::Block>()) continue;
      for (const syntax::NodeId statement : parsed.tree[node.payload.as<syntax::Block>().statements])
        add(Sort::statement, slice(parsed.tree.span(statement)));
    }
  }

  // An empty part at the start, if there is none.
  llvm::StringRef any(Sort sort, Random& random) const {
    const std::vector<llvm::StringRef>& parts = by_sort_[static_cast<size_t>(sort)];
    return parts.empty() ? text_.take_front(0) : random.among(parts);
  }

  // One of the closest to `place` among a few, since it may well be in scope there.
  llvm::StringRef near(Sort sort, const char* place, Random& random) const {
    llvm::StringRef best = any(sort, random);
    for (size_t tries = random.below(12); tries != 0; --tries) {
      const llvm::StringRef other = any(sort, random);
      if (std::abs(other.data() - place) < std::abs(best.data() - place)) best = other;
    }
    return best;
  }

  size_t offset_of(llvm::StringRef part) const { return part.data() - text_.data(); }

 private:
  void add(Sort sort, llvm::StringRef part) { by_sort_[static_cast<size_t>(sort)].push_back(part); }

  void add_node(NodeKind kind, llvm::StringRef part) {
    const llvm::StringRef before = text_.take_front(offset_of(part));
    const auto follows = [&](llvm::StringRef ending) { return before.ends_with(ending); };
    constexpr llvm::StringRef before_types[] = {": ", "-> ", " as ", "<", "]", "^", ": &", ": &mut "};
    if (is_between(kind, NodeKind::Import, NodeKind::Tie) || kind == NodeKind::Macro) {
      add(before.empty() || follows("\n") ? Sort::item : Sort::member, part);
    } else if (is_between(kind, NodeKind::ReferenceType, NodeKind::VariadicType) ||
               (kind == NodeKind::Path && llvm::any_of(before_types, follows))) {
      add(Sort::type, part);
    } else if (kind == NodeKind::Path || (kind >= NodeKind::IntLiteral && kind != NodeKind::Case)) {
      add(Sort::expression, part);
    } else {
      add(Sort::other, part);
    }
  }

  llvm::StringRef text_;
  std::vector<llvm::StringRef> by_sort_[sort_count];
};

Edit edit_of(const Parts& parts, const Parts* foreign, Random& random) {
  using enum Sort;
  constexpr Sort weighted[] = {name,      name,      expression, expression, expression, expression, type, type,
                               statement, statement, statement,  member,     item,       other,      other};
  constexpr llvm::StringRef letters = "netsmi";  // by Sort
  const Sort sort = random.among(weighted);
  const llvm::StringRef part = parts.any(sort, random);
  llvm::SmallVector<llvm::StringRef> forms;
  forms_of[static_cast<size_t>(sort)].split(forms, " | ");

  Edit edit{parts.offset_of(part), parts.offset_of(part) + part.size(), ""};
  for (llvm::StringRef rest = random.among(forms); !rest.empty();) {
    if (!rest.consume_front("%")) {
      edit.text += rest.front();
    } else if (const size_t letter = rest.empty() ? llvm::StringRef::npos : letters.find(rest.front());
               letter == llvm::StringRef::npos) {
      edit.text += part;
      continue;
    } else {
      const auto wanted = static_cast<Sort>(letter);
      edit.text += foreign != nullptr ? foreign->any(wanted, random) : parts.near(wanted, part.begin(), random);
    }
    rest = rest.drop_front();
  }
  return edit;
}

Edit first_edit(llvm::StringRef text, llvm::StringRef donor, Random& random, int tries) {
  const Parts parts(text);
  const std::optional<Parts> foreign = donor == text ? std::nullopt : std::optional<Parts>(donor);
  Edit edit;
  do {
    edit = edit_of(parts, foreign ? &*foreign : nullptr, random);
  } while (--tries > 0 && !parses(edit.applied_to(text)));
  return edit;
}

}  // namespace

Edit any_edit(llvm::StringRef text, llvm::StringRef donor, Random& random) {
  return first_edit(text, donor, random, 1);
}

Edit edit_that_parses(llvm::StringRef text, llvm::StringRef donor, Random& random) {
  return first_edit(text, donor, random, 8);
}

bool parses(llvm::StringRef text) {
  Sources sources;
  Names names;
  Diagnostics diagnostics;
  return !syntax::parse(sources, sources.add({}, text.str()), names, diagnostics).has_errors;
}

}  // namespace dz::fuzz
