// Each search for a closing mark stops at the next mark that could open one, so time is linear in the text.
#include "toolchain/reference/markdown.h"

#include <llvm/ADT/StringExtras.h>

namespace dz::tool {
namespace {

using llvm::StringRef;

std::string lines_to_html(StringRef text, FindAddress find_address);

// Each of these takes its construct off the front of `text`, or leaves `text` alone and gives nothing.
std::string take_code(StringRef& text, FindAddress find_address) {
  const StringRef mark = text.starts_with("``") ? "``" : "`";
  const size_t end = text.find(mark, mark.size());
  if (end == StringRef::npos || end == mark.size()) return "";
  const StringRef code = text.slice(mark.size(), end).trim();
  text = text.drop_front(end + mark.size());
  const std::string html = "<code>" + escape_html(code) + "</code>";
  const std::string address = find_address(code);
  return address.empty() ? html : "<a href=\"" + escape_html(address) + "\">" + html + "</a>";
}

std::string take_emphasis(StringRef& text, FindAddress find_address) {
  const StringRef mark = text.starts_with("**") ? "**" : "*";
  const StringRef inside = text.drop_front(mark.size()).take_until([](char c) { return c == '*'; });
  const bool is_closed = text.drop_front(mark.size() + inside.size()).starts_with(mark);
  if (!is_closed || inside.empty() || inside.trim() != inside || inside.count('`') % 2 != 0) return "";
  text = text.drop_front(inside.size() + (2 * mark.size()));
  const std::string tag = mark.size() == 2 ? "strong>" : "em>";
  return "<" + tag + lines_to_html(inside, find_address) + "</" + tag;
}

std::string take_link(StringRef& text) {
  const StringRef label = text.drop_front().take_until([](char c) { return c == '[' || c == ']'; });
  StringRef rest = text.drop_front(label.size() + 1);
  if (!rest.consume_front("](")) return "";
  const StringRef address = rest.take_until([](char c) { return c == ')' || c == '[' || llvm::isSpace(c); });
  rest = rest.drop_front(address.size());
  if (!rest.consume_front(")") || !(address.starts_with("https://") || address.starts_with("http://"))) return "";
  text = rest;
  const std::string shown = lines_to_html(label, [](StringRef) { return std::string(); });
  return "<a href=\"" + escape_html(address) + R"(" rel="noreferrer">)" + shown + "</a>";
}

std::string lines_to_html(StringRef text, FindAddress find_address) {
  std::string html;
  bool follows_word = false;  // so `a*b*c` is arithmetic
  while (!text.empty()) {
    std::string taken;
    if (text.front() == '`')
      taken = take_code(text, find_address);
    else if (text.front() == '*' && !follows_word)
      taken = take_emphasis(text, find_address);
    else if (text.front() == '[')
      taken = take_link(text);
    follows_word = false;
    if (taken.empty()) {
      if (text.size() > 1 && text.front() == '\\' && StringRef("`*[\\").contains(text[1])) text = text.drop_front();
      const StringRef plain = text.take_front(text.find_first_of("`*[\\", 1));
      taken = escape_html(plain);
      follows_word = llvm::isAlnum(plain.back());
      text = text.drop_front(plain.size());
    }
    html += taken;
  }
  return html;
}

enum class Block : uint8_t { blank, fence, heading, bullet, number, text };

// Takes the marker of a heading or a list's entry off the line.
Block take_marker(StringRef& line) {
  line = line.ltrim();
  if (line.empty()) return Block::blank;
  if (line.starts_with("```")) return Block::fence;
  if (line.consume_front("- ") || line.consume_front("* ")) return Block::bullet;
  const bool is_heading = line.front() == '#';
  StringRef rest = is_heading ? line.ltrim('#') : line.drop_while(llvm::isDigit);
  if (rest.size() == line.size() || !rest.consume_front(is_heading ? " " : ". ")) return Block::text;
  line = rest;
  return is_heading ? Block::heading : Block::number;
}

StringRef take_line(StringRef& text) {
  const auto [line, rest] = text.split('\n');
  text = rest;
  return line;
}

// `first` and the plain lines after it, on one line.
std::string take_paragraph(StringRef first, StringRef& text) {
  std::string paragraph = first.str();
  for (StringRef line = text.split('\n').first; take_marker(line) == Block::text; line = text.split('\n').first) {
    paragraph.append(" ").append(take_line(text).ltrim());
  }
  return paragraph;
}

std::string take_fenced(StringRef& text) {
  std::string code;
  while (!text.empty()) {
    const StringRef line = take_line(text);
    if (line.trim() == "```") break;
    code.append(line).append("\n");
  }
  return "<pre><code>" + escape_html(code) + "</code></pre>\n";
}

}  // namespace

std::string escape_html(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(text, out);
  return escaped;
}

std::string markdown_to_html(StringRef markdown, FindAddress find_address) {
  std::string html;
  StringRef open_list;
  const auto enter_list = [&](StringRef tag) {
    if (tag == open_list) return;
    if (!open_list.empty()) html.append("</").append(open_list).append(">\n");
    if (!tag.empty()) html.append("<").append(tag).append(">\n");
    open_list = tag;
  };
  while (!markdown.empty()) {
    StringRef line = take_line(markdown);
    const Block block = take_marker(line);
    if (block == Block::blank) continue;
    enter_list(block == Block::bullet ? "ul" : block == Block::number ? "ol" : "");
    if (block == Block::fence) {
      html += take_fenced(markdown);
      continue;
    }
    const StringRef tag = block == Block::heading ? "h4>" : block == Block::text ? "p>" : "li>";
    const std::string text = block == Block::heading ? line.str() : take_paragraph(line, markdown);
    html += ("<" + tag + lines_to_html(text, find_address) + "</" + tag + "\n").str();
  }
  enter_list("");
  return html;
}

std::string summary_of(StringRef markdown) {
  StringRef line = take_line(markdown);
  if (take_marker(line) == Block::fence) return "";
  std::string paragraph = take_paragraph(line, markdown);
  bool is_in_code = false;
  for (size_t i = 0; i + 2 < paragraph.size(); ++i) {
    is_in_code ^= paragraph[i] == '`';
    const bool ends_sentence = paragraph[i] == '.' && paragraph[i + 1] == ' ' && !llvm::isLower(paragraph[i + 2]);
    if (ends_sentence && !is_in_code) paragraph.resize(i + 1);
  }
  return paragraph;
}

std::string summary_to_html(StringRef markdown, FindAddress find_address) {
  return lines_to_html(summary_of(markdown), find_address);
}

}  // namespace dz::tool
