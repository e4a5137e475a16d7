// `dz check --watch` checks again after each change that matters, and only then.
#include <llvm/ADT/StringExtras.h>

#include "tests/toolchain/fixture.h"

namespace dz::test {
namespace {

using Watch = ProjectTest;

// Each change is made in one step, and then the script waits for the end of one more document.
constexpr const char* script = R"(mkfifo ../results
"$1" check --watch --format=json > ../results &
exec < ../results
next() { while read -r line; do echo "$line"; case $line in *'"errors"'*) return; esac; done; exit 1; }
save() { echo "$2" > ../draft; mv ../draft "$1"; }
next
save src/main.dz 'fn main() { helper() }'; next
touch src/main.dz src/.main.dz.swp; sleep 0.2
mkdir src/new; sleep 0.2; save src/new/helper.dz 'fn helper() { }'; next
good=$(cat dazzle.toml)
save dazzle.toml "$good
a = { path = 'libs/a', pub = true }"; next
mv ../libs libs; next
rm src/new/helper.dz; next
save dazzle.toml '[module'; next
save src/main.dz 'fn main() { }'; save dazzle.toml "$good"; next
kill $!; cat)";

TEST_F(Watch, FollowsSourcesFoldersAndManifests) {
  write_library("a");
  std::filesystem::rename(path("libs"), path("../libs"));
  write_script("../watch", script);
  const Result result = run({path("../watch"), install_folder() / "bin/dz"});
  EXPECT_THAT(result, Succeeds());
  Words codes;
  for (const llvm::StringRef document : llvm::drop_begin(llvm::split(result.out, "{\"diagnostics\""))) {
    codes.push_back(document.split(R"("code":")").second.take_front(6).str());
  }
  EXPECT_THAT(codes, ElementsAre("", "DZ0301", "", "DZ0001", "", "DZ0301", "DZ0002", "")) << result;
}

}  // namespace
}  // namespace dz::test
