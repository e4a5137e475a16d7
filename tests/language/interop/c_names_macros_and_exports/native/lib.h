/* It has no `extern "C"`, and macros that are named like things of the program and of `std`. */
#pragma once
#include <stdio.h>

#define WIDTH 640
#define TITLE "game"
#define len 99
#define BEGIN {
#define PAIR 1, 2
#define NEXT (next_id() + 1)
#define old_next next_id
#define NO_HOOK ((void (*)(void))0)

struct gauge {
  int level;
  char label[4];
  unsigned step : 3;
  const int limit;
};
int gauge(const struct gauge* it);
typedef struct __attribute__((packed)) {
  char tag;
  int value;
} Packet;
typedef enum { MODE_ON = 1, MODE_OFF = 2 } Mode;

int next_id(void);
int is_open(FILE* file);
int is_null(void (*hook)(void));
int call_back(int n);
Mode odd_mode(void);
extern int counter;
