#pragma once

struct Handle;
struct Abstract { virtual int size() const = 0; };
struct Fixed { Fixed(); Fixed(const Fixed&) = delete; };
struct Careless { Careless(); ~Careless(); int* cells; };
struct Secret { explicit Secret(int n); int shown; private: int hidden; };
struct Limits { const int most; };
struct __attribute__((packed)) Packet { char tag; int value; };
struct Vec { float x; };
Vec operator+(Vec a, Vec b);

extern const int ceiling;
Handle* open_handle();
int scale(int n);
int scale(float x);
