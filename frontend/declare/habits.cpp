#include "frontend/declare/habits.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/lookup.h"
#include "frontend/declare/members.h"
#include "frontend/declare/tables.h"
#include "frontend/declare/type_queries.h"

namespace dz::declare {
namespace {

struct Habit {
  llvm::StringLiteral names;  // with spaces between
  llvm::StringLiteral dazzle;
};

// Each means just what its Dazzle name does.
constexpr auto keywords = std::to_array<Habit>({
    {"None nullopt", "none"},
    {"nullptr NULL nil", "null"},
    {"this", "self"},
    {"True", "true"},
    {"False", "false"},
});
constexpr auto same_names = std::to_array<Habit>({
    {"int int32_t", "i32"},
    {"uint unsigned uint32_t", "u32"},
    {"short int16_t", "i16"},
    {"ushort uint16_t", "u16"},
    {"int64_t", "i64"},
    {"uint64_t", "u64"},
    {"int8_t", "i8"},
    {"byte uint8_t", "u8"},
    {"size_t uintptr_t", "usize"},
    {"ptrdiff_t intptr_t ssize_t", "isize"},
    {"float", "f32"},
    {"double", "f64"},
    {"boolean", "bool"},
    {"char32_t", "char"},
    {"Vec vector ArrayList", "List"},
    {"string", "String"},
    {"unordered_map Dictionary", "HashMap"},
    {"unordered_set", "HashSet"},
    {"VecDeque deque", "Deque"},
    {"priority_queue", "BinaryHeap"},
    {"unique_ptr make_unique", "Box"},
    {"shared_ptr make_shared", "Rc"},
    {"weak_ptr", "Weak"},
    {"mutex", "Mutex"},
    {"atomic", "Atomic"},
    {"OnceCell OnceLock", "Once"},
    {"Display", "Format"},
    {"PartialEq", "Eq"},
    {"PartialOrd", "Ord"},
    {"Sync", "Share"},
});

constexpr auto other_names = std::to_array<Habit>({
    {"Option optional", "an optional is written `T?`"},
    {"Some", "a value converts to an optional by itself: leave out `Some`"},
    {"Result expected", "a function that can fail has its result after `!->`"},
    {"Ok", "a function that can fail succeeds with a plain `return value`"},
    {"Err throw", "a function that can fail does so with `return error(\"...\")`"},
    {"long", "integer types say their width: `i32` or `i64`"},
    {"auto", "leave the type out, and `let` infers it"},
    {"string_view", "a view of text is `&str`"},
    {"span", "a view of elements is `&[]T` or `&mut []T`"},
    {"array", "an array is written `[N]T`"},
    {"pair tuple make_pair make_tuple", "a tuple is written `(a, b)`"},
    {"function Fn FnMut FnOnce", "a function is a `fn(A) -> R`, and a closure a `view fn(A) -> R`"},
    {"variant", "declare a `union`"},
    {"map BTreeMap", "the map is `HashMap`, which keeps no order"},
    {"set BTreeSet", "the set is `HashSet`, which keeps no order"},
    {"Arc", "an `Rc` may enter `join!` and parallel loops; a thread of `spawn!` shares a `static` or a `Channel`"},
    {"Cell RefCell", "no cell is needed: any number of `&mut` may reach one place"},
    {"Debug", "the one trait of formatting is `Format`"},
    {"Copy", "no trait is needed: plain data is copied"},
    {"Default", "every field has a default, which `let value: T` uses"},
    {"Iterator", "an iterator implements `Iterate`"},
    {"IntoIterator", "what `for` walks implements `Iterable`"},
    {"thread", "start a thread with `spawn!(f(...))`"},
    {"printf puts cout endl", "print with `println!(\"{}\", value)`"},
    {"cerr", "print to standard error with `eprintln!(\"{}\", value)`"},
    {"to_string sprintf", "make text with `format!(\"{}\", value)`"},
    {"move", "a value that is not plain moves by itself when it is used"},
    {"drop", "to drop a value early, write `let _ = value`"},
    {"static_cast reinterpret_cast", "convert with `value as T`"},
    {"min max abs sqrt pow floor ceil clamp", "it is a method of the number types, as in `a.max(b)` or `x.sqrt()`"},
    {"malloc", "put a value on the heap with `Box(value)`, or many in a `List`"},
});

// A name may be here twice, for different types.
constexpr auto same_methods = std::to_array<Habit>({
    {"push_back emplace_back add enqueue", "push"},
    {"size length", "len"},
    {"empty", "is_empty"},
    {"c_str", "as_cstr"},
    {"front", "first"},
    {"back", "last"},
    {"pop_back", "pop"},
    {"contains_key has", "contains"},
    {"contains has", "contains_key"},
    {"emplace add", "insert"},
    {"append", "push_str"},
    {"to_owned to_vec", "clone"},
    {"enumerate", "indexed"},
});

constexpr auto other_methods = std::to_array<Habit>({
    {"unwrap expect value", "take the value out with `or`, as in `x or unreachable` or `x or panic!(\"...\")`"},
    {"unwrap_or value_or unwrap_or_else", "give the substitute after `or`"},
    {"is_some has_value", "test an optional with `!= none`"},
    {"is_none", "test an optional with `== none`"},
    {"to_string", "make text with `format!(\"{}\", value)`, or copy it with `String(text)`"},
    {"to_owned", "copy text with `String(text)`"},
    {"begin end into_iter iter iter_mut", "`for` walks it as it is: `for item in items`, or `for &mut item in items`"},
    {"enumerate", "count the passes with `for i, item in items.indexed()`"},
    {"at", "`items[i]` is always checked"},
    {"erase", "the method is `remove`"},
    {"borrow borrow_mut as_ref as_mut",
     "borrow with `&` or `&mut`, and open a handle or an optional with `or` or `if let`"},
});

const Habit* find_habit(llvm::ArrayRef<Habit> habits, llvm::StringRef name,
                        llvm::function_ref<bool(llvm::StringRef)> suits = nullptr) {
  const Habit* found = llvm::find_if(habits, [&](const Habit& habit) {
    return llvm::is_contained(llvm::split(habit.names, ' '), name) && (!suits || suits(habit.dazzle));
  });
  return found == habits.end() ? nullptr : found;
}

bool rename(Diagnostic& error, Span span, const Habit* habit, bool is_certain) {
  if (habit == nullptr) return false;
  error.help(llvm::formatv("Dazzle calls it `{0}`", habit->dazzle))
      .suggest({llvm::formatv("change it to `{0}`", habit->dazzle), is_certain, {{span, habit->dazzle.str()}}});
  return true;
}

bool advise(Diagnostic& error, const Habit* habit) {
  if (habit != nullptr) error.help(habit->dazzle.str());
  return habit != nullptr;
}

}  // namespace

bool explain_foreign_name(Diagnostic& error, const Site& site, syntax::Ident name, bool is_in_std) {
  const Program& program = site.program;
  const llvm::StringRef text = program.names[name.id];
  if (rename(error, name.span, find_habit(keywords, text), !is_in_std)) return true;
  const Habit* same = find_habit(same_names, text);
  if (same == nullptr) return advise(error, find_habit(other_names, text));
  const NameId meant = program.names.intern(same->dazzle);
  const bool is_in_reach = is_in_std ? program.tables->modules[ModuleId::std].items.contains(meant)
                                     : static_cast<bool>(find_name(program, site.scope, meant));
  return rename(error, name.span, same, is_in_reach);
}

bool explain_foreign_function(Diagnostic& error, const Program& program, TypeId type, syntax::Ident name) {
  const llvm::StringRef text = program.names[name.id];
  const Nominal* nominal = nominal_of(program, type);
  if (text == "with_capacity" && find_member(program, type, program.names.intern("reserve"))) {
    error.help("make an empty one, and call `reserve`");
    return true;
  }
  if (nominal == nullptr || nominal->kind != Nominal::Kind::struct_ ||
      (text != "new" && text != "from" && text != "default"))
    return false;
  const llvm::StringRef owner = program.names[nominal->name];
  if (nominal->constructors.empty()) {
    error.help(llvm::formatv("make one with a literal: `{0}{{ ... }`", owner));
    return true;
  }
  error.help(llvm::formatv("a constructor is called by the name of its type: `{0}(...)`", owner));
  const Span removed{name.span.begin - 2, name.span.end};
  const bool follows_at_once = removed.begin >= program.sources.file_of(name.span).base() &&
                               program.sources.text_of(removed).drop_front(2) == text &&
                               program.sources.text_of(removed).starts_with("::");
  if (follows_at_once) error.suggest({"call the constructor", true, {{removed, ""}}});
  return true;
}

bool explain_foreign_method(Diagnostic& error, Names& names, syntax::Ident name,
                            llvm::function_ref<bool(NameId)> has_method) {
  const auto exists = [&](llvm::StringRef method) { return has_method(names.intern(method)); };
  // Only these are sure to take the same arguments and give the same result.
  const bool is_certain = llvm::is_contained({"push_back", "size", "length", "empty", "c_str"}, names[name.id]);
  return rename(error, name.span, find_habit(same_methods, names[name.id], exists), is_certain) ||
         advise(error, find_habit(other_methods, names[name.id]));
}

}  // namespace dz::declare
