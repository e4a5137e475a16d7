// Imports the headers of real libraries, and has the system's Clang confirm each layout that the import describes.
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <iostream>

#include "clang-driver/import.h"
#include "tests/harness/sandbox.h"

namespace dz::test {
namespace {

struct Library {
  std::string name;
  Words headers;
  std::string files;  // its own, in /usr/include, between spaces
  std::string known_function;
};

driver::ImportRequest request_for(const Sandbox& sandbox, const Words& headers, const std::string& folder) {
  const std::string resources = llvm::StringRef(sandbox.run({"clang++-22", "-print-resource-dir"}).out).trim().str();
  return {{"/", {"-std=c++17", "-resource-dir", resources, "-I", folder}}, headers, {}};
}

std::string layout_assertions(const foreign::Description& description) {
  std::string text = description.includes + "#include \"dz_runtime.h\"\n";
  for (const std::string& macro : description.macros) text += "#undef " + macro + "\n";
  for (const foreign::Type& type : description.types) {
    if (!type.is_defined) continue;
    text += llvm::formatv("static_assert(sizeof({0}) == {1} && alignof({0}) == {2});\n", type.spelling, type.size,
                          type.alignment);
    for (const foreign::Field& field : type.fields) {
      if (field.is_bit_field) continue;
      text += llvm::formatv("static_assert(__builtin_offsetof({0}, {1}) == {2});\n", type.spelling, field.name,
                            field.offset);
    }
  }
  return text;
}

class RealHeaders : public testing::TestWithParam<Library> {};

TEST_P(RealHeaders, HaveClangsLayouts) {
  const Library& library = GetParam();
  // Under another name, the library's folder is not the system's, so only its own declarations are imported.
  const Sandbox sandbox;
  std::filesystem::create_directory(sandbox.path("include"));
  for (const llvm::StringRef entry : llvm::split(library.files, ' ')) {
    const std::filesystem::path source = std::filesystem::path("/usr/include") / entry.str();
    std::filesystem::copy(source, sandbox.path("include") / source.filename(),
                          std::filesystem::copy_options::recursive);
  }
  const driver::Import import = driver::import_headers(request_for(sandbox, library.headers, sandbox.path("include")));
  ASSERT_EQ(import.outcome.status, driver::Outcome::Status::succeeded) << import.outcome.messages;
  const foreign::Description description = foreign::decode(foreign::encode(import.description)).value();
  EXPECT_TRUE(llvm::is_contained(llvm::map_range(description.functions, std::mem_fn(&foreign::Function::name)),
                                 library.known_function));

  sandbox.write("layouts.cpp", layout_assertions(description));
  const Result checked = sandbox.run(
      {"clang++-22", "-std=c++17", "-fsyntax-only", "-w", "-Iinclude", "-I", repository() / "runtime", "layouts.cpp"});
  EXPECT_EQ(checked.status, 0) << checked;

  const auto imported = llvm::count_if(description.functions, [](const foreign::Function& function) {
    return function.form <= foreign::Function::Form::constructor;
  });
  const auto left_out = llvm::count_if(description.left_out, std::mem_fn(&foreign::LeftOut::is_function));
  std::cout << library.name << ": " << imported << " of " << imported + left_out << " functions, "
            << description.types.size() << " types\n";
}

INSTANTIATE_TEST_SUITE_P(
    Debian, RealHeaders,
    testing::Values(Library{"SDL2", {"SDL2/SDL.h"}, "SDL2", "SDL_PollEvent"},
                    Library{"GLFW", {"GLFW/glfw3.h"}, "GLFW", "glfwCreateWindow"},
                    Library{"Vulkan", {"vulkan/vulkan.h"}, "vulkan vk_video", "vkCreateInstance"},
                    Library{"OpenGL", {"GL/gl.h"}, "GL", "glClear"},
                    Library{"Box2D", {"box2d/box2d.h"}, "box2d", "CreateBody"},
                    Library{"ImGui", {"imgui/imgui.h"}, "imgui", "SliderFloat"},
                    Library{"Lua", {"lua5.4/lua.h", "lua5.4/lauxlib.h", "lua5.4/lualib.h"}, "lua5.4", "lua_pcallk"},
                    Library{"SQLite", {"sqlite3.h"}, "sqlite3.h", "sqlite3_exec"},
                    Library{"zlib", {"zlib.h"}, "zlib.h zconf.h", "deflate"}),
    [](const testing::TestParamInfo<Library>& each) { return each.param.name; });

TEST(Import, ListedSystemHeaderBringsThoseThatItIncludes) {
  const Sandbox sandbox;
  const driver::Import import = driver::import_headers(request_for(sandbox, {"SDL2/SDL.h", "vector"}, sandbox.path()));
  ASSERT_EQ(import.outcome.status, driver::Outcome::Status::succeeded) << import.outcome.messages;
  EXPECT_TRUE(llvm::is_contained(llvm::map_range(import.description.functions, std::mem_fn(&foreign::Function::name)),
                                 "SDL_PollEvent"));
  EXPECT_TRUE(llvm::is_contained(import.paths_not_found, sandbox.path("vector").string()));
}

TEST(Import, HeaderThatEndsInsideADeclarationFails) {
  const Sandbox sandbox;
  sandbox.write("open.h", "namespace open {\nint f();\n");
  const driver::Import import = driver::import_headers(request_for(sandbox, {"open.h"}, sandbox.path()));
  EXPECT_EQ(import.outcome.status, driver::Outcome::Status::failed);
  EXPECT_NE(import.outcome.messages.find("closing brace"), std::string::npos);
}

}  // namespace
}  // namespace dz::test
