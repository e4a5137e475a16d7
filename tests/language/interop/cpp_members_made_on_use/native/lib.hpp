#pragma once

#include <memory>
#include <string>
#include <vector>

struct Node { int weight; };
struct Scene {
    void add(int weight) { nodes.push_back(std::make_unique<Node>(Node{weight})); }
    int count() const { return static_cast<int>(nodes.size()); }
    std::vector<std::unique_ptr<Node>> nodes;
};
struct Roster { std::vector<std::shared_ptr<Node>> nodes{nullptr}; int count() const { return static_cast<int>(nodes.size()); } };

struct Timeout { explicit Timeout(int given = 100) : ms(given) {} int ms; };
struct Settings { Timeout timeout; };
struct Profile { Timeout timeout; std::string name; };

template <class T>
struct Pool {
    struct Handle { int index; };
    enum class State { Empty, Full };
    Handle add(T) { return {3}; }
    State state() const { return State::Full; }
};

template <class T>
struct Counted {
    int twice() const { return 2 * static_cast<const T*>(this)->size; }
    int id() const { return 1; }
    static int limit() { return 8; }
};
struct Sprite : Counted<Sprite> { int size = 4; int id() const { return 2; } };

inline std::shared_ptr<Node> share(int weight) { return std::make_shared<Node>(Node{weight}); }
inline int length(const std::string& text) { return static_cast<int>(text.size()); }
