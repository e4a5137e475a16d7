#include "frontend/emit/notes.h"

namespace dz::emit {

std::string Notes::bytes() const {
  std::string bytes;
  ByteWriter out(bytes);
  out.put<NoteFacts>(*this).put_text(symbol).put_text(name).put_text(path).put_text(subject).put_text(summary);
  out.put_list(needs).put_list(links);
  for (const Origin& origin : held) out.put(origin.key).put(origin.kind).put_text(origin.name).put_text(origin.type);
  return bytes;
}

Notes Notes::read(llvm::StringRef bytes) {
  Notes notes;
  if (bytes.empty()) return notes;
  ByteReader in(bytes);
  static_cast<NoteFacts&>(notes) = in.get<NoteFacts>();
  for (std::string* text : {&notes.symbol, &notes.name, &notes.path, &notes.subject, &notes.summary})
    *text = in.get_text();
  notes.needs = in.get_list<Need>();
  notes.links = in.get_list<Link>();
  while (!in.rest().empty())
    notes.held.push_back({in.get<PieceKey>(), in.get<lower::ItemKind>(), in.get_text().str(), in.get_text().str()});
  return notes;
}

}  // namespace dz::emit
