#pragma once

void hold(int* n);
#define old_hold hold
namespace api { using ::hold; }

struct Base { virtual void put(int* n); void watch(int* n); };
struct Derived : Base { void put(int* n) override; };

static int private_counter;
