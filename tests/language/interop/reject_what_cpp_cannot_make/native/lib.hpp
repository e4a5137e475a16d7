#pragma once

#include <memory>
#include <vector>

struct Node {};
struct Scene { std::vector<std::unique_ptr<Node>> nodes; };
// Clang reports the error in the vector's copy only once, for `Scene`.
struct Stage { std::vector<std::unique_ptr<Node>> nodes; };
struct World { std::vector<Scene> scenes; };
struct Level { ~Level() = default; std::vector<std::unique_ptr<Node>> nodes; };

struct Secret;
struct Facade { std::unique_ptr<Secret> secret; };

struct Guard { Guard() {} explicit Guard(const Guard&) {} ~Guard() {} };
struct Thing { Thing(int) {} };
struct Span { Span(int) {} Span(int, int = 0) {} };
consteval int square(int n) { return n * n; }

enum Style { BOLD = 1 };
enum Side { LEFT = 2 };
inline void set(Style) {}
