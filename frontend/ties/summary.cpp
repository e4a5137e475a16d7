#include "frontend/ties/summary.h"

namespace dz::ties {

void Node::write(ByteWriter& out) const {
  out.put(own_uses).put(holds_inner_views).put_list(uses).put_list(types).put_list(steps);
  out.put_list(facts).put_list(questions).put_list(forwards);
}

Node Node::read(ByteReader in) {
  Node node;
  node.own_uses = in.get<uint32_t>();
  node.holds_inner_views = in.get<bool>();
  node.uses = in.get_list<Use>();
  node.types = in.get_list<Hash>();
  node.steps = in.get_list<StoredStep>();
  node.facts = in.get_list<Fact>();
  node.questions = in.get_list<Question>();
  node.forwards = in.get_list<Forward>();
  return node;
}

void Record::write(std::string& bytes, uint32_t topics, llvm::ArrayRef<Hash> names, llvm::StringRef contents) {
  ByteWriter(bytes)
      .put(topics)
      .put_text({reinterpret_cast<const char*>(names.data()), names.size() * sizeof(Hash)})
      .put_text(contents);
}

Record Record::read(ByteReader& in) {
  Record record;
  record.topics = in.get<uint32_t>();
  record.names = in.get_text();
  record.contents = in.get_text();
  return record;
}

void Summary::add(const Node& node, llvm::ArrayRef<Hash> names) {
  if (node.uses.empty() && node.facts.empty() && node.questions.empty() && !node.holds_inner_views) return;
  uint32_t own = 0;
  for (const Fact& fact : node.facts) own |= Topics::of(fact.kind);
  for (const Question& question : node.questions) own |= Topics::of(question.kind);
  std::string contents;
  ByteWriter out(contents);
  node.write(out);
  Record::write(records, own, names, contents);
  topics |= own;
}

}  // namespace dz::ties
