#include "lib.h"

int counter = 10;
int from_dazzle(int n);

int gauge(const struct gauge *it) { return it->level + it->label[1]; }
int next_id(void) { return ++counter; }
int is_open(FILE *file) { return file != NULL; }
int is_null(void (*hook)(void)) { return hook == NULL; }
int call_back(int n) { return from_dazzle(n) + 1; }
Mode odd_mode(void) { return (Mode)3; }
