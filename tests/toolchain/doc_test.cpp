// `dz doc`: its pages, and the interface as JSON.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using llvm::StringRef;
using testing::AllOf;
using testing::Contains;

// Each line is written as the reference spells it, but for the bodies.
const std::string every_kind = R"(
pub struct Slot<T: Eq + Hash> {
    pub item: T?
    protected uses: u32 = 1 + 2
    secret: List<String>
    tie @names = secret@items
    pub const LIMIT: u8 = 1 << 3
    Slot(uses: u32) { self.uses = uses }
    pub fn add(&mut self, name: String) kills self@names sends name to self { secret.push(name) }
    pub fn name(&self, _fallback: &str) -> &String in self@names { return &secret[0] }
    pub virtual fn load(&self) !-> void { }
    fn hidden(&self) { }
}
pub struct Wide : Slot<u8> {
    Wide() : Slot(2) { }
    pub override fn load(&self) !-> void { }
}
pub view struct Pair<view A, ref B> { pub a: A, pub b: B }
pub enum Tide : i8 { Ebb = -1, Flood }
pub union Order { Hold {}, Fire { target: u32, shots: u8 = 3 }, Wide }
pub trait Source<U = Self> : Eq {
    view type Unit : Format
    fn at(&self, i: usize) -> Unit
    fn is_empty(&self) -> bool { return false }
}
impl Source<u8> for Tide {
    type Unit = u8
    fn at(&self, _i: usize) -> u8 { return 0 }
}
struct Private { }
impl Eq for Private { fn eq(&self, _other: &Self) -> bool { return true } }
pub type Slots<T: Eq + Hash> = List<Slot<T>>
pub const BIG = 18_446_744_073_709_551_615
pub static COUNT: i64 = 0
pub unsafe fn total(_rest: ..i32, _each: view fn(&[2]u8) -> (u8, ^mut Wide)) { }
#[test]
pub fn a_test() { }
fn main() { }
)";

void collect_signatures(const llvm::json::Array* items, Words& signatures) {
  if (items == nullptr) return;
  for (const llvm::json::Value& item : *items) {
    signatures.push_back(item.getAsObject()->getString("signature")->str());
    collect_signatures(item.getAsObject()->getArray("members"), signatures);
  }
}

const llvm::json::Object& entry(const llvm::json::Object& owner, StringRef list, size_t index) {
  return *(*owner.getArray(list))[index].getAsObject();
}

class Doc : public ProjectTest {
 protected:
  llvm::json::Object interface(const Words& options = {}) const {
    Words arguments = {"doc", "--format=json"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    const Result result = dz(arguments);
    EXPECT_THAT(result, Succeeds());
    return *llvm::cantFail(llvm::json::parse(result.out)).getAsObject();
  }

  Words signatures(const Words& options = {}) const {
    Words found;
    collect_signatures(entry(interface(options), "modules", 0).getArray("items"), found);
    return found;
  }

  // The HTML that these lines of a comment become.
  std::string rendered(const std::string& comment) const {
    std::string source = "pub struct Deck { pub size: u8 }\nfn main() { }\n";
    for (const StringRef line : llvm::split(comment, '\n')) source += "/// " + line.str() + "\n";
    write("src/main.dz", source + "pub fn deal() { }\n");
    EXPECT_THAT(dz({"doc"}), Succeeds());
    return StringRef(read("build/doc/index.html")).split("<div class=\"doc\">\n").second.split("</div>").first.str();
  }
};

TEST_F(Doc, SpellsEveryKindOfDeclaration) {
  write("src/main.dz", every_kind);
  const Words expected = {
      "pub view struct Pair<view A, ref B>",
      "pub a: A",
      "pub b: B",
      "pub struct Slot<T: Eq + Hash>",
      "pub item: T?",
      "protected uses: u32 = 1 + 2",
      "tie @names",
      "pub const LIMIT: u8 = 1 << 3",
      "Slot(uses: u32)",
      "pub fn add(&mut self, name: String) kills self@names sends name to self",
      "pub fn name(&self, _fallback: &str) -> &String in self@names",
      "pub virtual fn load(&self) !-> void",
      "pub struct Wide : Slot<u8>",
      "Wide()",
      "pub override fn load(&self) !-> void",
      "pub union Order",
      "Hold {}",
      "Fire { target: u32, shots: u8 = 3 }",
      "target: u32",
      "shots: u8 = 3",
      "Wide",
      "pub enum Tide : i8",
      "Ebb = -1",
      "Flood = 0",
      "pub trait Source<U = Self>: Eq",
      "view type Unit: Format",
      "fn at(&self, i: usize) -> Self::Unit",
      "fn is_empty(&self) -> bool",
      "pub type Slots<T: Eq + Hash> = List<Slot<T>>",
      "pub const BIG = 18_446_744_073_709_551_615",
      "pub static COUNT: i64",
      "pub unsafe fn total(_rest: ..i32, _each: view fn(&[2]u8) -> (u8, ^mut Wide))",
      "impl Source<u8> for Tide",
      "type Unit = u8",
      "fn at(&self, _i: usize) -> u8",
  };
  EXPECT_THAT(signatures(), testing::ContainerEq(expected));
  EXPECT_THAT(signatures({"--private"}), AllOf(Contains("secret: List<String>"), Contains("fn hidden(&self)"),
                                               Contains("impl Eq for Private"), Not(Contains("pub fn a_test()"))));
  EXPECT_FALSE(exists("build"));
}

TEST_F(Doc, JsonGivesTheStructureOfTypes) {
  write("src/main.dz",
        "fn main() { }\n/// Says \"hi\".\n#[inline]\npub fn f(_all: &mut [3]String) { }\n"
        "pub const LOW: i64 = -1 - 9_007_199_254_740_992\n");
  const llvm::json::Object document = interface();
  const llvm::json::Object& module = entry(document, "modules", 0);
  EXPECT_EQ(entry(module, "items", 0).getString("number"), "-9007199254740993");
  const llvm::json::Object& function = entry(module, "items", 1);
  EXPECT_EQ(function.getString("documentation"), "Says \"hi\".");
  EXPECT_EQ(function.getString("file"), "src/main.dz");
  EXPECT_EQ(*function.getArray("attributes"), llvm::json::Array{"#[inline]"});

  const auto type = [&](const llvm::json::Object& use) { return entry(document, "types", *use.getInteger("id")); };
  const llvm::json::Object reference = type(*entry(function, "parameters", 0).getObject("type"));
  EXPECT_EQ(reference.getString("kind"), "reference");
  EXPECT_EQ(*reference.getArray("modifiers"), llvm::json::Array{"mut"});
  const llvm::json::Object array = type(entry(reference, "arguments", 0));
  EXPECT_EQ(array.getInteger("length"), 3);
  EXPECT_EQ(type(entry(array, "arguments", 0)).getString("module"), "std");
}

TEST_F(Doc, MacrosAndWhatTheyDeclare) {
  write("src/main.dz", R"(
/// Declares a counter.
pub macro counter -> decl {
    syntax Start { = $value: expr }
    pattern { $name: ident $start: Start }
    expand {
        pub struct $name {
            pub count: i32 = $start.value + 1
            #[inline]
            pub fn get(&self) -> i32 { return count }
        }
    }
}
pub macro twice -> expr {
    pattern { ( $x: expr ) }
    expand { $x * 2 }
}
#counter Laps = 4
/// A cell.
#[derive(Eq)]
pub struct Cell { pub x: i32 = twice!(3) }
/// As `twice!`.
pub fn twice() { }
fn main() { }
)");
  EXPECT_THAT(signatures(),
              ElementsAre("pub struct Cell", "pub x: i32 = twice!(3)", "pub struct Laps", "pub count: i32 = …",
                          "pub fn get(&self) -> i32", "pub fn twice()", "pub macro counter -> decl",
                          "pub macro twice -> expr", "impl Eq for Cell", StartsWith("fn eq(&self, ")));
  ASSERT_THAT(dz({"doc"}), Succeeds());
  EXPECT_THAT(read("build/doc/index.html"),
              AllOf(HasSubstr("<code>syntax Start { = $value: expr }\npattern { $name: ident $start: Start }</code>"),
                    HasSubstr("index.html#macro-twice\"><code>twice!"), HasSubstr("A cell.")));
  EXPECT_THAT(read("build/doc/game.Laps.html"), HasSubstr("#[inline]"));
}

TEST_F(Doc, EveryLinkLeadsSomewhere) {
  write("src/main.dz", every_kind);
  ASSERT_THAT(dz({"doc"}), Prints("documented build/doc/index.html\n"));
  std::map<std::string, std::string> files;
  for (const auto& [name, time] : times("build/doc")) files[name] = read("build/doc/" + name);
  const auto expect_target = [&](const std::string& from, StringRef address) {
    const auto [page, anchor] = address.split('#');
    const auto target = files.find(page.empty() ? from : page.str());
    ASSERT_NE(target, files.end()) << from << " links to " << address.str();
    EXPECT_TRUE(anchor.empty() || StringRef(target->second).contains(" id=\"" + anchor.str() + "\""))
        << from << " links to " << address.str();
  };
  for (const auto& [name, text] : files) {
    for (const StringRef rest : llvm::drop_begin(llvm::split(text, " href=\"")))
      expect_target(name, rest.split('"').first);
  }
  llvm::json::Value index =
      llvm::cantFail(llvm::json::parse(StringRef(files["items.js"]).split('=').second.rtrim(";\n")));
  EXPECT_GT(index.getAsArray()->size(), 500U);
  for (llvm::json::Value& item : *index.getAsArray()) expect_target("items.js", *(*item.getAsArray())[3].getAsString());
  EXPECT_THAT(files["game.Wide.html"], HasSubstr("game.Slot.html#add"));
  EXPECT_THAT(files["game.Tide.html"], HasSubstr("game.Source.html#is_empty"));
}

TEST_F(Doc, TypesOfLikeNamesKeepTheirOwnPages) {
  write("dazzle.toml", manifest("game", "geo = { path = \"libs/geo\" }"));
  write_library("geo");
  write("libs/geo/src/lib.dz",
        "pub struct Path { }\npub struct PATH { }\npub struct " + std::string(300, 'L') + " { }");
  write("src/main.dz", "pub fn walk(_ways: (geo::Path, std::Path)) { }\nfn main() { }\n");
  ASSERT_THAT(dz({"doc"}), Succeeds());
  EXPECT_THAT(read("build/doc/index.html"),
              HasSubstr(R"((<a href="geo.Path-2.html">Path</a>, <a href="std.Path.html">Path</a>))"));
  EXPECT_THAT(read("build/doc/geo.Path-2.html"), HasSubstr("<title>Path in geo</title>"));
}

TEST_F(Doc, CommentsAreMarkdown) {
  EXPECT_EQ(
      rendered(
          "One *two*\n**`3`** `Deck::size`.\n\n# Notes\n- a*b*c \\*d\\*\n  more\n1. [web](https://example.org/?a&b)\n"
          "```dz\n  if a < b { }\n```"),
      "<p>One <em>two</em> <strong><code>3</code></strong> "
      "<a href=\"game.Deck.html#size\"><code>Deck::size</code></a>.</p>\n<h4>Notes</h4>\n"
      "<ul>\n<li>a*b*c *d* more</li>\n</ul>\n"
      "<ol>\n<li><a href=\"https://example.org/?a&amp;b\" rel=\"noreferrer\">web</a></li>\n</ol>\n"
      "<pre><code>  if a &lt; b { }\n</code></pre>\n");
}

TEST_F(Doc, TheTextOfUsersStaysText) {
  EXPECT_EQ(rendered("<script>x</script> &lt; `<b>` [a](javascript:x) [<i>](https://a\"b)"),
            "<p>&lt;script&gt;x&lt;/script&gt; &amp;lt; <code>&lt;b&gt;</code> [a](javascript:x) "
            "<a href=\"https://a&quot;b\" rel=\"noreferrer\">&lt;i&gt;</a></p>\n");
  write("src/a\"<u>.dz", "pub const TAG = \"<u>\"\n/// \"]; <u>\npub struct Tag { pub text: const &str = \"<u>\" }\n");
  ASSERT_THAT(dz({"doc"}), Succeeds());
  EXPECT_THAT(read("build/doc/index.html") + read("build/doc/game.Tag.html"), Not(HasSubstr("<u>")));
  EXPECT_THAT(read("build/doc/items.js"), HasSubstr(R"("\"]; <u>")"));
}

TEST_F(Doc, MarksThatNeverCloseStayAsWritten) {
  std::string marks;
  for (int i = 0; i < 20'000; ++i) marks += "[[a](b ** c ";
  EXPECT_TRUE(rendered(marks + "`") == "<p>" + marks + "`</p>\n");
}

TEST_F(Doc, ASecondRunWritesOnlyWhatChanged) {
  write("src/old.dz", "pub struct Old { }\n");
  ASSERT_THAT(dz({"doc"}), Succeeds());
  const Times before = times("build/doc");
  write("src/old.dz", "");
  ASSERT_THAT(dz({"doc"}), Succeeds());
  EXPECT_FALSE(exists("build/doc/game.Old.html"));
  EXPECT_THAT(written_since(before, "build/doc"), ElementsAre("index.html", "items.js"));
}

TEST_F(Doc, AProjectWithErrorsIsNotDocumented) {
  write("src/main.dz", "pub fn f(x: Missing) { }\nfn main() { }\n");
  EXPECT_THAT(dz({"doc"}), FailsWith("DZ0301"));
  EXPECT_THAT(dz({"doc", "--format=json"}), AllOf(FailsWith("DZ0301"), testing::Field(&Result::out, "")));
  EXPECT_FALSE(exists("build"));
}

TEST_F(Doc, StdNeedsNoProject) {
  std::filesystem::remove(path("dazzle.toml"));
  write("std-doc/mine.txt", "kept");
  EXPECT_THAT(dz({"doc", "--std"}), Prints("documented std-doc/index.html\n"));
  EXPECT_THAT(read("std-doc/index.html"), HasSubstr("std.List.html"));
  EXPECT_TRUE(exists("std-doc/mine.txt"));
  EXPECT_THAT(signatures({"--std"}), Contains("pub struct List<T>"));
}

TEST_F(Doc, TheExampleOfTheManualIsDocumented) {
  const std::string page = read_text(repository() / "docs/api-reference.md");
  write("src/deck.dz", StringRef(page).split("```dz\n").second.split("```").first.str());
  ASSERT_THAT(dz({"doc"}), Succeeds());
  EXPECT_THAT(read("build/doc/index.html"), HasSubstr("<span>A pile of cards.</span>"));
  EXPECT_THAT(read("build/doc/game.Deck.html"), AllOf(HasSubstr("Where the cards"), HasSubstr("std.List.html")));
}

}  // namespace
}  // namespace dz::test
