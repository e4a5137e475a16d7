// Fixes that write code, and so are too much for a diagnostic to carry.
#include <llvm/ADT/StringExtras.h>

#include "frontend/declare/type_queries.h"
#include "frontend/expand/placing.h"
#include "frontend/ide/places.h"
#include "frontend/ide/queries.h"
#include "frontend/ide/stubs.h"

namespace dz::ide {
namespace {

using namespace declare;
using syntax::NodeId;

constexpr llvm::StringLiteral one_level = "    ";
constexpr llvm::StringLiteral unwritten = R"(panic!("not written yet"))";

llvm::StringRef indentation_at(const SourceFile& file, uint32_t position) {
  return file.line_text(file.line(position)).take_while(llvm::isSpace);
}

std::string indented(llvm::StringRef indentation, llvm::ArrayRef<std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text += "\n" + (line.empty() ? "" : indentation.str()) + line;
  return text;
}

// Adds lines at the end of the braces that end `whole`. Nothing if they are not closed.
std::optional<Fix> append_lines(const Sources& sources, Span whole, std::string title,
                                llvm::ArrayRef<std::string> lines) {
  llvm::StringRef text = sources.text_of(whole);
  if (lines.empty() || !text.consume_back("}")) return std::nullopt;
  const std::string outer = indentation_at(sources.file_of(whole), whole.begin).str();
  const Span blank{whole.begin + static_cast<uint32_t>(text.rtrim().size()), whole.end - 1};
  return Fix{std::move(title), false, {{blank, indented(outer + one_level.str(), lines) + "\n" + outer}}};
}

class Fixer {
 public:
  Fixer(const LiveProgram& live, Span span)
      : live_(live),
        program_(live.program()),
        tree_(live.trees()[live.sources().file_id_of(span)]),
        map_(live, tree_.file),
        nodes_(nodes_at(tree_, span.begin)) {}

  std::optional<Fix> add_arms() const {
    const NodeId node = innermost<syntax::Switch>();
    if (node == NodeId::none) return std::nullopt;
    const ExaminedBody examined(program_, map_.inside(nodes_));
    const TypeId subject = examined.subject(check::Notes::Subject::Of::switch_, tree_.span(node));
    std::vector<std::string> arms;
    for (const uint32_t variant : missing_variants(program_, tree_, node, subject)) {
      arms.push_back(llvm::formatv("case {0} {{ {1} }",
                                   program_.names[nominal_of(program_, subject)->variants[variant].name], unwritten));
    }
    if (arms.empty()) arms.push_back(llvm::formatv("default {{ {0} }", unwritten));
    return append_lines(program_.sources, tree_.span(node), "add the missing arms", arms);
  }

  std::optional<Fix> add_members() const {
    const NodeId node = innermost<syntax::Impl>();
    if (node == NodeId::none || !map_.symbol_at(node)) return std::nullopt;
    std::vector<std::string> lines;
    for (const MissingMember& member : missing_members(live_, map_.symbol_at(node).id<ImplId>())) {
      if (!member.is_required) continue;
      if (!lines.empty() || !members_of(tree_, node).empty()) lines.emplace_back();
      lines.push_back(member.head + (member.is_function ? " {" : " i32"));
      if (member.is_function) llvm::append_values(lines, (one_level + unwritten).str(), "}");
    }
    return append_lines(program_.sources, tree_.span(node), "add the missing members", lines);
  }

  std::optional<Fix> add_drop() const {
    const NodeId node = innermost<syntax::Struct>();
    if (node == NodeId::none || !map_.symbol_at(node)) return std::nullopt;
    const Nominal& nominal = program_.nominals[map_.symbol_at(node).id<NominalId>()];
    std::vector<std::string> parameters;
    for (const GenericId id : nominal.generics) {
      const Generic& generic = program_.generics[id];
      parameters.push_back((generic.is_ref    ? "ref "
                            : generic.is_view ? "view "
                                              : "") +
                           program_.names[generic.name].str());
    }
    const bool sees_drop =
        find_name(program_, nominal.scope, program_.traits[program_.lang.drop].name).kind == Entity::Kind::trait;
    std::vector<std::string> lines = {
        "",
        llvm::formatv("impl{0} {1}Drop for {2} {{", parameters.empty() ? "" : "<" + llvm::join(parameters, ", ") + ">",
                      sees_drop ? "" : "std::", type_name(program_, nominal.self_type)),
        "    fn drop(&mut self) {"};
    for (const Field& field : nominal.fields) {
      if (field.is_own)
        lines.push_back(llvm::formatv("        // Release what `{0}` owns.", program_.names[field.name]));
    }
    llvm::append_values(lines, "    }", "}");
    const Span whole = tree_.span(node);
    const std::string text = indented(indentation_at(program_.sources[tree_.file], whole.begin), lines);
    return Fix{"add an `impl Drop`", false, {{{whole.end, whole.end}, text}}};
  }

 private:
  template <class T>
  NodeId innermost() const {
    const auto found = llvm::find_if(llvm::reverse(nodes_), [&](NodeId node) { return tree_.is<T>(node); });
    return found == nodes_.rend() || expand::is_template_code(tree_, tree_.span(*found)) ? NodeId::none : *found;
  }

  const LiveProgram& live_;
  const Program& program_;
  const syntax::Tree& tree_;
  const FileMap map_;
  const llvm::SmallVector<NodeId, 16> nodes_;
};

std::optional<Fix> missing_code(const LiveProgram& live, const Diagnostic& diagnostic) {
  switch (diagnostic.code) {
    case Code::NotExhaustive: return Fixer(live, diagnostic.primary.span).add_arms();
    case Code::MissingImplMember: return Fixer(live, diagnostic.primary.span).add_members();
    case Code::OwnWithoutDrop: return Fixer(live, diagnostic.primary.span).add_drop();
    default: return std::nullopt;
  }
}

}  // namespace

std::vector<Fix> fixes_for(const LiveProgram& live, const Diagnostic& diagnostic) {
  std::vector<Fix> fixes;
  if (diagnostic.fix) fixes.push_back(*diagnostic.fix);
  if (std::optional<Fix> fix = missing_code(live, diagnostic)) fixes.push_back(std::move(*fix));
  return fixes;
}

}  // namespace dz::ide
