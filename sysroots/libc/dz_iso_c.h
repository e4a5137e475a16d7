// The part of ISO C that the runtime calls, for the targets that have no headers of their own.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct __sFILE FILE;

#ifdef __APPLE__
#define stdin __stdinp
#define stdout __stdoutp
#define stderr __stderrp
#define errno (*__error())
int* __error(void);
#else
extern int errno;
#endif

#define EPERM 1
#define ENOENT 2
#define EINTR 4
#define EACCES 13
#define EEXIST 17
#define EISDIR 21

#define EOF (-1)
#define SEEK_SET 0

extern FILE* stdin;
extern FILE* stdout;
extern FILE* stderr;

FILE* fopen(const char* path, const char* mode);
int fclose(FILE* stream);
int fflush(FILE* stream);
int ferror(FILE* stream);
void clearerr(FILE* stream);
int getc(FILE* stream);
size_t fread(void* items, size_t size, size_t count, FILE* stream);
size_t fwrite(const void* items, size_t size, size_t count, FILE* stream);
int fputc(int byte, FILE* stream);
int fputs(const char* text, FILE* stream);
int fprintf(FILE* stream, const char* format, ...);
int snprintf(char* buffer, size_t size, const char* format, ...);

void* malloc(size_t size);
void* calloc(size_t count, size_t size);
void* realloc(void* block, size_t size);
void free(void* block);
void qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*));
char* getenv(const char* name);
long strtol(const char* text, char** end, int base);
double strtod(const char* text, char** end);
__attribute__((noreturn)) void abort(void);
__attribute__((noreturn)) void exit(int status);

void* memcpy(void* to, const void* from, size_t size);
void* memmove(void* to, const void* from, size_t size);
void* memset(void* to, int byte, size_t size);
void* memchr(const void* bytes, int byte, size_t size);
int memcmp(const void* a, const void* b, size_t size);
size_t strlen(const char* text);
int strcmp(const char* a, const char* b);

#ifdef __cplusplus
}
#endif
