#include "frontend/emit/body.h"

#include "frontend/emit/identifiers.h"

namespace dz::emit {
namespace {

bool holds(const SourceFile* file, uint32_t position) {
  return file != nullptr && position >= file->base() && position <= file->base() + file->text().size();
}

}  // namespace

Body::Body(Speller& speller, const ir::Definition& definition)
    : speller(speller), program(speller.program), definition(definition), local_names(definition.locals.size()) {
  if (definition.position != 0) file = &program.sources.file_of({definition.position, definition.position});
  move_to(definition.position);
  for (const ir::Local& local : definition.locals) {
    if (local.name != NameId::none) speller.hide(local.name);
  }
}

const std::string& Body::declare(ir::LocalId local) {
  const NameId name = definition.locals[local].name;
  if (name == NameId::none || name == NameId::discard) return local_names[local] = new_name("t");
  declared.push_back(name);
  const uint32_t count = ++visible[name];
  return local_names[local] = count == 1 ? speller.mangler.identifier_of(name).str()
                                         : concat({stem(program.names[name]), "__", std::to_string(count)});
}

void Body::leave_scope(size_t declared_count) {
  for (; declared.size() > declared_count; declared.pop_back()) --visible[declared.back()];
}

// Code lowered in place from another file, such as a default argument, counts as the line that it serves.
void Body::move_to(uint32_t position) {
  if (holds(file, position)) lines.source_line = file->line(position);
}

std::string Body::file_name(uint32_t position) const {
  if (position == 0) return "\"\"";
  const Options& options = speller.emission.options;
  if (options.line_directives && !options.relative_locations && holds(file, position)) return "__FILE__";
  const SourcePaths& paths = program.sources.file_of({position, position}).paths();
  return string_literal(options.relative_locations ? paths.relative : paths.in_code());
}

std::string Body::directive_path() const {
  return file != nullptr && speller.emission.options.line_directives ? string_literal(file->paths().in_code()) : "";
}

}  // namespace dz::emit
