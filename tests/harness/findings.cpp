#include "tests/harness/findings.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

namespace dz::test {

Findings check(const Sandbox& sandbox, const Words& options) {
  Words arguments = {"check", "--format=json"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  Findings findings;
  findings.result = sandbox.dz(arguments);

  llvm::Expected<llvm::json::Value> document = llvm::json::parse(findings.result.out);
  if (!document) {
    findings.errors.insert("not JSON: " + llvm::toString(document.takeError()));
    return findings;
  }
  for (const llvm::json::Value& item : *document->getAsObject()->getArray("diagnostics")) {
    const llvm::json::Object& diagnostic = *item.getAsObject();
    std::string text;
    if (const std::optional<llvm::StringRef> file = diagnostic.getString("file")) {
      text = llvm::sys::path::filename(*file).str() + ":" + std::to_string(*diagnostic.getInteger("line")) + " ";
    }
    text += diagnostic.getString("code")->str();
    (diagnostic.getString("severity") == "error" ? findings.errors : findings.warnings).insert(text);
  }
  if (findings.result.status != (findings.errors.empty() ? 0 : 1)) findings.errors.insert("a wrong exit status");
  return findings;
}

}  // namespace dz::test
