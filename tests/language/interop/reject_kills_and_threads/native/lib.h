#pragma once

struct Cell {
  int value;
};
int pure(int n);
int impure(int n);
int* find(int* items);
const int& value_of(const Cell& cell);
void each(void (*visit)(void* user), void* user);
extern int counter;
