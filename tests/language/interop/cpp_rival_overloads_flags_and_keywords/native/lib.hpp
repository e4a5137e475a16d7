#pragma once

#include <string.h>

struct Cell { int x; };
inline int pick(Cell) { return 1; }
inline int pick(const Cell&) { return 2; }
struct Grid {
    int pick(Cell) const { return 3; }
    int pick(const Cell&) const { return 4; }
};

typedef enum { BOLD = 1, WIDE = 2, TALL = 4 } Style;
inline int bits(Style style) { return style; }
inline int either(Style style) { return style; }
inline int either(const char*) { return 0; }

constexpr char TAG[] = "tag";
inline int length(const char* text) { return static_cast<int>(strlen(text)); }

struct Event { bool loop; int in; };
enum class Mode { none, loop, fast };

struct Sum { int n; Sum operator+(const Sum& other) { return {n + other.n}; } };

extern "C" int on_frame(long long frame, char* bytes);
inline int run_frame() { return on_frame(41, nullptr); }
