// `dz placements`: where each allocation goes. The compiler makes no regions, so that is always the heap.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include "toolchain/commands/session.h"
#include "toolchain/report/report.h"

namespace dz::tool {
namespace {

constexpr llvm::StringLiteral reason = "this compiler makes no regions";
constexpr llvm::StringLiteral label = "heap";

std::vector<emit::AllocationSite> in_order(std::vector<emit::AllocationSite> sites, const Sources& sources) {
  const auto key = [&](const emit::AllocationSite& site) {
    return std::tie(sources.file_of(site.span).paths().shown, site.span.begin, site.callee);
  };
  std::ranges::sort(sites, {}, key);
  sites.erase(std::ranges::unique(sites, {}, key).begin(), sites.end());  // a macro may copy one place
  return sites;
}

void print_json(llvm::ArrayRef<emit::AllocationSite> sites, const Sources& sources) {
  llvm::outs() << R"({"sites": [)";
  llvm::ListSeparator comma(",");
  for (const emit::AllocationSite& site : sites) {
    const SourceFile& file = sources.file_of(site.span);
    llvm::outs() << comma << "\n  ";
    llvm::json::OStream json(llvm::outs());
    json.object([&] {
      json.attribute("file", as_utf8(file.paths().shown));
      json.attribute("line", file.line(site.span.begin));
      json.attribute("column", file.column(site.span.begin));
      json.attribute("callee", site.callee);
      json.attribute("label", label);
      json.attribute("drop_skipped", false);
      json.attribute("placement", "heap");
      json.attribute("why", reason);
    });
  }
  llvm::outs() << (sites.empty() ? "" : "\n") << "]}\n";
}

}  // namespace

llvm::Expected<int> command_placements(const Options& options, const host::Environment& environment) {
  llvm::Expected<Session&> session = Session::open(options, environment);
  if (!session) return session.takeError();
  if (!session->analyse()) {
    session->report();
    return 1;
  }
  session->workshop().progress.clear();
  const Sources& sources = session->sources();
  llvm::errs() << render_for_people(session->diagnostics(), sources, environment.stderr_shows_colour());

  const std::vector<emit::AllocationSite> sites = in_order(session->analysis()->allocation_sites(), sources);
  if (options.prints_json) {
    print_json(sites, sources);
    return 0;
  }
  for (const emit::AllocationSite& site : sites) {
    llvm::outs() << place_text(sources, site.span) << ": " << site.callee << "  " << label << "\n";
  }
  llvm::outs() << counted(sites.size(), "allocation") << ", 0 in a region\n";
  return 0;
}

}  // namespace dz::tool
