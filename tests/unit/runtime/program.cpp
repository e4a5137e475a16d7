// What a program defines for the runtime. The tests use threads, and have no statics.
#include "runtime/dz_native.h"

const bool dz::is_concurrent = true;

void dz::drop_statics() {}

void dz::drop_thread_statics() {}
