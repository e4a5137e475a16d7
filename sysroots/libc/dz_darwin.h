// The part of POSIX that the runtime calls, as macOS lays it out.
#pragma once

#include <dz_iso_c.h>

extern "C" {

// On x86-64 the plain names are those of an older layout.
#ifdef __x86_64__
#define DZ_INODE64(name) __asm__("_" #name "$INODE64")
#else
#define DZ_INODE64(name)
#endif

using off_t = long long;
using time_t = long;

struct timespec {
  time_t tv_sec;
  long tv_nsec;
};

enum clockid_t { CLOCK_REALTIME = 0, CLOCK_MONOTONIC = 6 };
int clock_gettime(clockid_t clock, timespec* time);
int nanosleep(const timespec* time, timespec* left);

struct stat {
  int st_dev;
  unsigned short st_mode, st_nlink;
  unsigned long long st_ino;
  unsigned st_uid, st_gid;
  int st_rdev;
  timespec st_atimespec, st_mtimespec, st_ctimespec, st_birthtimespec;
  off_t st_size;
  long long st_blocks;
  int st_blksize;
  unsigned st_flags, st_gen;
  int st_lspare;
  long long st_qspare[2];
};
static_assert(sizeof(struct stat) == 144);
#define S_ISDIR(mode) (((mode) & 0170000) == 0040000)
#define S_ISREG(mode) (((mode) & 0170000) == 0100000)

int stat(const char* path, struct stat* info) DZ_INODE64(stat);
int fstat(int descriptor, struct stat* info) DZ_INODE64(fstat);
int mkdir(const char* path, unsigned short mode);
int rmdir(const char* path);
int unlink(const char* path);
int rename(const char* from, const char* to);
char* realpath(const char* path, char* resolved) __asm__("_realpath$DARWIN_EXTSN");

struct DIR;
struct dirent {
  unsigned long long d_ino, d_seekoff;
  unsigned short d_reclen, d_namlen;
  unsigned char d_type;
  char d_name[1024];
};
DIR* opendir(const char* path) DZ_INODE64(opendir);
dirent* readdir(DIR* directory) DZ_INODE64(readdir);
int closedir(DIR* directory);

int fileno(FILE* stream);
int fseeko(FILE* stream, off_t offset, int origin);
off_t ftello(FILE* stream);
int getc_unlocked(FILE* stream);
void flockfile(FILE* stream);
void funlockfile(FILE* stream);

int posix_memalign(void** block, size_t align, size_t size);
void* memmem(const void* bytes, size_t size, const void* needle, size_t needle_size);

#define _SC_NPROCESSORS_ONLN 58
long sysconf(int name);

using pthread_t = struct _opaque_pthread_t*;
struct pthread_attr_t {
  long signature;
  char opaque[56];
};
struct pthread_mutex_t {
  long signature;
  char opaque[56];
};
struct pthread_cond_t {
  long signature;
  char opaque[40];
};
#define PTHREAD_MUTEX_INITIALIZER \
  {                               \
    0x32AAABA7, {}                \
  }
#define PTHREAD_COND_INITIALIZER \
  {                              \
    0x3CB0B1BB, {}               \
  }

int pthread_attr_init(pthread_attr_t* attributes);
int pthread_attr_destroy(pthread_attr_t* attributes);
int pthread_attr_getstacksize(const pthread_attr_t* attributes, size_t* size);
int pthread_attr_setstacksize(pthread_attr_t* attributes, size_t size);
int pthread_attr_setguardsize(pthread_attr_t* attributes, size_t size);
int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*), void* argument);
int pthread_join(pthread_t thread, void** result);
pthread_t pthread_self();
int pthread_equal(pthread_t a, pthread_t b);
int pthread_mutex_lock(pthread_mutex_t* mutex);
int pthread_mutex_unlock(pthread_mutex_t* mutex);
int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex);
int pthread_cond_broadcast(pthread_cond_t* condition);

}  // extern "C"
