#pragma once

namespace geo {
inline namespace v2 {
struct Vec {
    float x, y;

    Vec() {}
    Vec(float x, float y) : x(x), y(y) {}
    Vec operator-() const { return {-x, -y}; }
    Vec& operator+=(const Vec& other) { x += other.x; y += other.y; return *this; }
    float operator[](int axis) const { return axis == 0 ? x : y; }
    float& operator[](int axis) { return axis == 0 ? x : y; }
    friend bool operator==(const Vec& a, const Vec& b) { return a.x == b.x && a.y == b.y; }
    static Vec unit() { return {1, 1}; }
};
inline Vec operator+(const Vec& a, const Vec& b) { return {a.x + b.x, a.y + b.y}; }
inline Vec operator*(float by, Vec v) { return {by * v.x, by * v.y}; }
inline bool operator<(const Vec& a, const Vec& b) { return a.x < b.x; }
}

namespace detail {
inline int depth() { return 2; }
}
}

struct Named {
    int id = 7;
    int name() const { return id; }
};

struct Shape {
    enum Kind { Round, Square = 5 };
    enum { MaxSides = 8 };
    struct Box { int width; };
    using Bounds = Box;
    static constexpr int version = 3;
    static inline int made = 0;

    Kind kind = Round;
    virtual int sides() const { return 0; }
    int which() const { return 1; }
    int which() { return 2; }
};

struct Tile : Shape, Named {
    Tile() { kind = Square; ++made; }
    int sides() const override { return 4; }
};

inline int sides_of(const Shape* shape) { return shape ? shape->sides() : -1; }
inline int id_of(const Named& named) { return named.id; }

enum class Style : unsigned char { Bold = 1, Wide = 2 };
inline Style operator|(Style a, Style b) { return Style(int(a) | int(b)); }

inline long long total = 5;
inline int table[3] = {1, 2, 3};
inline int twice(int n) { return 2 * n; }
inline int (*hook)(int) = twice;

inline int kind_of(int) { return 1; }
inline int kind_of(long long) { return 2; }
inline int kind_of(char) { return 3; }
inline int kind_of(int*) { return 4; }
inline int kind_of(const int*) { return 5; }
inline int kind_of(const char*) { return 6; }
inline int kind_of(bool) { return 7; }
inline int apply(int (*f)(bool)) { return f(true); }
