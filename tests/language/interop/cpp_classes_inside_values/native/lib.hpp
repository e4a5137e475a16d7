#pragma once

inline int alive = 0;

// It points at itself, so only its move constructor can move it.
class Token {
public:
    explicit Token(int id) : self(this), number(id) { ++alive; }
    Token(Token&& other) : self(this), number(other.number) { ++alive; }
    ~Token() { --alive; }
    int id() const { return self == this ? number : -1; }

private:
    Token* self;
    int number;
};

// Copying it would free its memory twice.
class World {
public:
    explicit World(int size) : cells(new int[size]()) {}
    ~World() { delete[] cells; }
    int& cell(int at) { return cells[at]; }

private:
    int* cells;
};

struct Sheet { int texture; };
inline void unload(Sheet) { --alive; }
inline Sheet load() { ++alive; return {3}; }
