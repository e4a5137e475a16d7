#include "frontend/foreign/library.h"

#include "frontend/base/bytes.h"

namespace dz::foreign {

uint64_t Library::version() const {
  std::string bytes;
  ByteWriter out(bytes);
  out.put(description.version).put(holder).put(keeps.has_value()).put(is_thread_safe).put(thread_safe.size());
  for (const ListedName& each : thread_safe) out.put_text(each.name);
  for (const ListedName& each : keeps.value_or(std::vector<ListedName>())) out.put_text(each.name);
  return hash_of(bytes);
}

}  // namespace dz::foreign
