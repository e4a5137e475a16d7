#pragma once

#define weight 0

namespace core {
struct Tag { int tag = 5; };
struct Counted {
    explicit Counted(int n) : number(n) {}
    virtual ~Counted() = default;
    int number;
};
struct Part : Counted, Tag { using Counted::Counted; };
inline int spare() { return 2; }
}

namespace api {
using core::Part;
using core::spare;
}
