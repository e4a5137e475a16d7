// Look-ups for an editor, which lists names as well as finding them. Nothing here reports.
#pragma once

#include "frontend/declare/lookup.h"

namespace dz::declare {

using EntityVisitor = llvm::function_ref<void(NameId, const Entity&)>;

ScopeId file_scope(const Program& program, FileId file);

// Every bare name that may mean something in `scope`, in no order. Some are hidden, and some come twice.
void for_each_name(const Program& program, ScopeId scope, llvm::function_ref<void(NameId)> visit);

// What can follow `module::`, in no order. `module` may be the table of a namespace or of a class.
void for_each_export(const Program& program, ModuleId module, EntityVisitor visit);

// What a bare name means as the start of a path.
Entity find_prefix(const Program& program, ScopeId scope, NameId name);

enum class PathUse : uint8_t { value, type, prefix };

// Resolves the first `count` segments of a Path as far as it can, and gives what the last one names, at its arguments.
// `visit` is told what each name means by itself.
Entity follow_path(const Program& program, ScopeId scope, syntax::NodeId path, size_t count, PathUse use,
                   llvm::function_ref<void(syntax::Ident, const Entity&)> visit = nullptr);

}  // namespace dz::declare
