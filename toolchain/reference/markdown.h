// The small part of Markdown that documentation comments may use. Whatever else they hold, HTML included, stays text.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace dz::tool {

// The address of what a code span names, or nothing.
using FindAddress = llvm::function_ref<std::string(llvm::StringRef code)>;

// Safe between tags and inside a quoted attribute.
std::string escape_html(llvm::StringRef text);

// Paragraphs, headings, flat lists and fenced code; in a line, code spans, emphasis and links to the web.
std::string markdown_to_html(llvm::StringRef markdown, FindAddress find_address);

// The first sentence, without tags around it.
std::string summary_to_html(llvm::StringRef markdown, FindAddress find_address);

// The same as text, on one line.
std::string summary_of(llvm::StringRef markdown);

}  // namespace dz::tool
